package invoiceaggregator.store;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Invoice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;

/** The ids of the entries that have to do with an entry. */
public final class Relatives {
  /** An invoice, as seen from the batches with certain bytes, or with zero from none. */
  public record Question(Invoice invoice, long originId) {}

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
    Map<Long, LongStream.Builder> found = new HashMap<>();
    questions.forEach(one -> found.put(Keys.invoice(one.invoice), LongStream.builder()));
    new KeyIndex(tx)
        .each(
            Lookups.of(found.keySet()),
            (lookup, detail, id) -> {
              if (detail < Keys.Kind.SILENT.first) {
                Objects.requireNonNull(found.get(lookup)).add(id);
              }
            });
    Map<Long, long[]> byInvoice = new HashMap<>();
    found.forEach(
        (lookup, ids) -> byInvoice.put(lookup, ids.build().sorted().distinct().toArray()));
    Map<Question, List<Long>> rows = new HashMap<>();
    for (Question one : questions) {
      long[] ids = Objects.requireNonNull(byInvoice.get(Keys.invoice(one.invoice)));
      rows.put(one, unanswered(ids, one.originId, limit));
    }
    return rows;
  }

  private List<Long> unanswered(long[] ids, long originId, int limit) {
    List<Long> left = new ArrayList<>();
    for (int from = 0; from < ids.length && left.size() < limit; from += limit) {
      left.addAll(
          tx.numbers(
              "SELECT k.value FROM {list} WHERE NOT EXISTS (SELECT 1 FROM entry_link l WHERE l.earlier_id = k.value AND l.answered = 1"
                  + " AND (SELECT b.origin_id FROM batch b WHERE b.id = (l.entry_id >> 32)) = ?) ORDER BY k.value LIMIT ?",
              Arrays.copyOfRange(ids, from, Math.min(ids.length, from + limit)),
              originId,
              limit - left.size()));
    }
    return left;
  }

  /** The accepted entries that may have this value of {@code entry.id}. */
  public List<Long> withIdentity(EntryRecord record, String identity, int limit) {
    WantedKeys key =
        new WantedKeys().add(Keys.identity(record, identity), Keys.Kind.IDENTITY.first);
    return new KeyIndex(tx).find(key).stream().limit(limit).toList();
  }
}
