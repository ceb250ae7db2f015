package invoiceaggregator.store;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Invoice;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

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
    Map<List<Long>, String> found = new HashMap<>();
    tx.each(
        "SELECT p.a, p.b, (SELECT string_agg(CAST(x.entry_id AS TEXT), ' ') FROM (SELECT e.entry_id FROM entry_key e"
            + " WHERE e.lookup = p.a AND e.detail BETWEEN ? AND ?"
            + " AND NOT EXISTS (SELECT 1 FROM entry_link l WHERE l.earlier_id = e.entry_id AND l.answered = 1"
            + " AND (SELECT b.origin_id FROM batch b WHERE b.id = (l.entry_id >> 32)) = p.b) LIMIT ?) x) FROM {pairs}",
        row -> found.put(List.of(row.getLong(1), row.getLong(2)), row.getString(3)),
        Keys.Kind.POSITIVE.first,
        Keys.Kind.OUTSTANDING.first + Keys.ANY_DETAIL,
        limit,
        new Dialect.Pairs(
            questions.stream().mapToLong(one -> Keys.invoice(one.invoice)).toArray(),
            questions.stream().mapToLong(Question::originId).toArray()));
    Map<Question, List<Long>> rows = new HashMap<>();
    for (Question one : questions) {
      String ids = found.get(List.of(Keys.invoice(one.invoice), one.originId));
      rows.put(
          one, ids == null ? List.of() : Arrays.stream(ids.split(" ")).map(Long::valueOf).toList());
    }
    return rows;
  }

  /** The accepted entries that may have this value of {@code entry.id}. */
  public List<Long> withIdentity(EntryRecord record, String identity, int limit) {
    return tx.numbers(
        "SELECT entry_id FROM entry_key WHERE lookup = ? AND detail = ? LIMIT ?",
        Keys.identity(record, identity),
        Keys.Kind.IDENTITY.first,
        limit);
  }
}
