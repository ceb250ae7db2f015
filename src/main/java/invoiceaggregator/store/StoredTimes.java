package invoiceaggregator.store;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import java.util.function.Consumer;

/** When entries were stored: with their slice, or for reversals with their batch. */
public final class StoredTimes {
  /** Entries with consecutive ids that were stored together. */
  public record Span(long firstId, long lastId, long at) {}

  private final Tx tx;

  public StoredTimes(Tx tx) {
    this.tx = tx;
  }

  public long timeOf(long entryId) {
    long batch = Ids.batchOf(entryId);
    return tx.number(
        "SELECT coalesce((SELECT committed_at FROM slice WHERE first_entry_id BETWEEN ? AND ?"
            + " ORDER BY first_entry_id DESC LIMIT 1), received_at) FROM batch WHERE id = ?",
        Ids.firstOf(batch),
        entryId,
        batch);
  }

  public long countBetween(long from, long to) {
    return tx.number(
        "SELECT sum(entry_count) FROM slice WHERE committed_at >= ? AND committed_at < ?",
        from,
        to);
  }

  /** Streams spans that cover every entry once. */
  public void spans(Consumer<Span> consumer) {
    tx.each(
        "SELECT first_entry_id, entry_count, committed_at FROM slice"
            + " UNION ALL SELECT id << 32, stored, received_at FROM batch WHERE kind = 'REPAIR'",
        row ->
            consumer.accept(
                new Span(row.getLong(1), row.getLong(1) + row.getLong(2) - 1, row.getLong(3))));
  }

  public void entriesOf(Span span, Consumer<EntryRecord> consumer) {
    tx.entries()
        .each(
            "WHERE r.id BETWEEN coalesce((SELECT max(x.id) FROM entry_run x WHERE x.id <= ?), 0) AND ?",
            record -> {
              if (record.id >= span.firstId && record.id <= span.lastId) {
                consumer.accept(record);
              }
            },
            span.firstId,
            span.lastId);
  }
}
