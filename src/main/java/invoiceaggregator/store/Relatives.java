package invoiceaggregator.store;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Invoice;
import java.util.Collection;
import java.util.List;

/** The ids of the entries that have to do with an entry. */
public final class Relatives {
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
   * The rows of an invoice that are neither duplicates nor withdrawn, less those that answered for
   * a row of the given bytes. Others may be among them by a clash of hashes.
   */
  public List<Long> unanswered(Invoice invoice, long originId, int limit) {
    return tx.numbers(
        "SELECT e.entry_id FROM entry_key e WHERE e.lookup = ? AND e.detail BETWEEN ? AND ?"
            + " AND NOT EXISTS (SELECT 1 FROM entry_link l WHERE l.earlier_id = e.entry_id AND l.answered = 1"
            + " AND (SELECT b.origin_id FROM batch b WHERE b.id = (l.entry_id >> 32)) = ?) LIMIT ?",
        Keys.invoice(invoice),
        Keys.Kind.POSITIVE.first,
        Keys.Kind.OUTSTANDING.first + Keys.ANY_DETAIL,
        originId,
        limit);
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
