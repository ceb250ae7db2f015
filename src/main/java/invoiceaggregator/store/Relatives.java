package invoiceaggregator.store;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Invoice;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** The ids of the entries that have to do with an entry. */
public final class Relatives {
  /** An invoice, as seen from the batches with certain bytes, or with zero from none. */
  public record Question(Invoice invoice, long originId) {}

  private record Answered(long entryId, long forOriginId) {}

  private final Tx tx;

  public Relatives(Tx tx) {
    this.tx = tx;
  }

  /**
   * The later entries that repeat, conflict with, replace or reverse these; the newest if too many.
   */
  public List<Long> later(Collection<Long> ids, int limit) {
    return tx.numbers(
        "SELECT l.entry_id FROM {list} CROSS JOIN entry_link l WHERE l.earlier_id = k.value ORDER BY l.entry_id DESC LIMIT ?",
        Tx.longs(ids),
        limit);
  }

  /**
   * For each question, the rows of its invoice that are neither duplicates nor withdrawn, less
   * those that answered for a row of its bytes. Others may be among them by a clash of hashes.
   */
  public Map<Question, List<Long>> unanswered(List<Question> questions, int limit) {
    Map<Long, Set<Long>> byInvoice = new HashMap<>();
    questions.forEach(one -> byInvoice.put(Keys.invoice(one.invoice), new TreeSet<>()));
    new KeyIndex(tx)
        .each(
            Lookups.of(byInvoice.keySet()),
            (lookup, detail, id) -> {
              if (detail < Keys.Kind.SILENT.first) {
                Objects.requireNonNull(byInvoice.get(lookup)).add(id);
              }
            });
    Set<Answered> answered =
        new HashSet<>(
            tx.list(
                "SELECT l.earlier_id, (SELECT b.origin_id FROM batch b WHERE b.id = (l.entry_id >> 32))"
                    + " FROM {list} CROSS JOIN entry_link l WHERE l.earlier_id = k.value AND l.answered = 1",
                row -> new Answered(row.getLong(1), row.getLong(2)),
                (Object) Tx.longs(byInvoice.values().stream().flatMap(Set::stream).toList())));
    Map<Question, List<Long>> rows = new HashMap<>();
    for (Question one : questions) {
      rows.put(
          one,
          byInvoice.getOrDefault(Keys.invoice(one.invoice), Set.of()).stream()
              .filter(id -> !answered.contains(new Answered(id, one.originId)))
              .limit(limit)
              .toList());
    }
    return rows;
  }

  /** The accepted entries that may have this value of {@code entry.id}. */
  public List<Long> withIdentity(EntryRecord record, String identity, int limit) {
    WantedKeys key =
        new WantedKeys().add(Keys.identity(record, identity), Keys.Kind.IDENTITY.first);
    return new KeyIndex(tx).find(key).stream().limit(limit).toList();
  }
}
