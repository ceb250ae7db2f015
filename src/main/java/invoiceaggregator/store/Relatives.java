package invoiceaggregator.store;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Invoice;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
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
        "SELECT entry_id FROM entry_link WHERE earlier_id {in} ORDER BY entry_id DESC LIMIT ?",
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
    Map<Long, Map<Question, long[]>> byOrigin = new HashMap<>();
    for (Question one : questions) {
      byOrigin
          .computeIfAbsent(one.originId, unused -> new HashMap<>())
          .put(one, byInvoice.get(Keys.invoice(one.invoice)));
    }
    Map<Question, List<Long>> rows = new HashMap<>();
    byOrigin.forEach((originId, ids) -> rows.putAll(unanswered(ids, originId, limit)));
    return rows;
  }

  /** Asks about all invoices at once, but about only as many rows of each as it takes. */
  private Map<Question, List<Long>> unanswered(
      Map<Question, long[]> ids, long originId, int limit) {
    Map<Question, List<Long>> rows = new HashMap<>();
    Map<Question, long[]> rest = new HashMap<>(ids);
    while (!rest.isEmpty()) {
      Set<Long> answered =
          answered(
              rest.values().stream()
                  .flatMapToLong(some -> Arrays.stream(some).limit(limit))
                  .toArray(),
              originId);
      rest.replaceAll(
          (question, some) -> {
            List<Long> left = rows.computeIfAbsent(question, unused -> new ArrayList<>());
            int asked = Math.min(limit, some.length);
            Arrays.stream(some, 0, asked)
                .filter(id -> !answered.contains(id))
                .limit(limit - left.size())
                .forEach(left::add);
            return Arrays.copyOfRange(some, left.size() < limit ? asked : some.length, some.length);
          });
      rest.values().removeIf(some -> some.length == 0);
    }
    return rows;
  }

  private Set<Long> answered(long[] ids, long originId) {
    return new HashSet<>(
        tx.numbers(
            "SELECT DISTINCT l.earlier_id FROM entry_link l WHERE l.earlier_id {in} AND l.answered = 1"
                + " AND (SELECT b.origin_id FROM batch b WHERE b.id = (l.entry_id >> 32)) = ?",
            ids,
            originId));
  }

  /** The accepted entries that may have this value of {@code entry.id}. */
  public List<Long> withIdentity(EntryRecord record, String identity, int limit) {
    WantedKeys key =
        new WantedKeys().add(Keys.identity(record, identity), Keys.Kind.IDENTITY.first);
    return new KeyIndex(tx).find(key).stream().limit(limit).toList();
  }
}
