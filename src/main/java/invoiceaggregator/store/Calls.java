package invoiceaggregator.store;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.store.Events.Subject;
import invoiceaggregator.store.Queue.Ended;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The way of a waiting entry to its group. Answers and call-backs only change the row here, to
 * ready; the entry itself changes when that is routed, under its company's lock.
 */
public final class Calls {
  private static final String LANE = "service";
  private static final String ROUTABLE =
      "g.lane = 'service' AND g.state IN ('ready', 'callback') AND g.next_try_at <= ?";

  /** What came of the call. A released entry that was never called has none. */
  public enum Verdict {
    ACCEPTED,
    REFUSED,
    SILENT
  }

  /**
   * An entry that is ready to be routed.
   *
   * @param result the service's JSON object, or its reason for refusing
   */
  public record Ready(
      long entryId, @Nullable Verdict verdict, @Nullable String result, boolean released) {}

  private final Tx tx;

  Calls(Tx tx) {
    this.tx = tx;
  }

  public Queue queue() {
    return new Queue(tx, "service_call", LANE, Subject.ENTRY);
  }

  /** Queues stored entries for their call. */
  public void enqueue(Collection<EntryRecord> records) {
    put(records, "pending", 0);
  }

  /** Sends held entries to the intake route, which has those called that have not been. */
  public void release(Collection<EntryRecord> records) {
    put(records, "ready", 1);
  }

  private void put(Collection<EntryRecord> records, String state, int released) {
    tx.batch(
        "INSERT INTO service_call (id, state, company, next_try_at, created_at, released) VALUES (?, ?, ?, ?, ?, ?)"
            + " ON CONFLICT (id) DO UPDATE SET state = excluded.state, next_try_at = excluded.next_try_at,"
            + " created_at = excluded.created_at, released = excluded.released",
        records,
        record ->
            new Object[] {record.id, state, Keys.company(record), tx.now(), tx.now(), released});
  }

  /** Records final answers and 202s. A call-back that came first has ended the lease, and wins. */
  public void answered(String owner, List<Ended> answers, long callbackTimeout) {
    queue().log(answers);
    queue()
        .end(
            owner,
            answers,
            "state = ?, next_try_at = ?, verdict = ?, result = ?",
            ended -> {
              if (ended.answer().status() == 202) {
                return new @Nullable Object[] {"callback", tx.now() + callbackTimeout, null, null};
              }
              return ended.answer().isSuccess()
                  ? new @Nullable Object[] {
                    "ready", tx.now(), Verdict.ACCEPTED.name(), ended.answer().result()
                  }
                  : new @Nullable Object[] {
                    "ready", tx.now(), Verdict.REFUSED.name(), ended.answer().text()
                  };
            });
  }

  /** Records a call-back, unless the entry has had its answer or was dismissed. */
  public boolean calledBack(long entryId, Verdict verdict, @Nullable String result) {
    boolean first =
        tx.update(
                "UPDATE service_call SET state = 'ready', owner = NULL, next_try_at = ?, verdict = ?, result = ?"
                    + " WHERE id = ? AND (verdict IS NULL OR verdict = 'SILENT')",
                tx.now(),
                verdict.name(),
                result,
                entryId)
            == 1;
    if (first) {
      tx.events()
          .add(
              Subject.ENTRY,
              entryId,
              "call-back",
              verdict == Verdict.ACCEPTED ? "The worker answered" : "The worker failed: " + result);
    }
    return first;
  }

  /** The entries that have their answer, or have waited too long for it. */
  public List<Long> routable(int limit) {
    return tx.numbers(
        "SELECT g.id FROM service_call g WHERE " + ROUTABLE + " LIMIT ?", tx.now(), limit);
  }

  /** Locks those of the entries that are still routable. */
  public List<Ready> lockRoutable(Collection<Long> ids) {
    return tx.list(
        "SELECT g.id, CASE WHEN g.state = 'callback' THEN 'SILENT' ELSE g.verdict END, g.result, g.released"
            + " FROM service_call g WHERE g.id {in}"
            + " AND g.state || '' IN ('ready', 'callback') AND g.next_try_at + 0 <= ? ORDER BY g.id {lock}",
        row ->
            new Ready(
                row.getLong(1),
                row.getString(2) == null ? null : Verdict.valueOf(row.getString(2)),
                row.getString(3),
                row.getInt(4) == 1),
        Tx.longs(ids),
        tx.now());
  }

  /** Keeps what is known of held entries, for when they are released or answered late. */
  public void park(Collection<Long> ids) {
    if (!ids.isEmpty()) {
      tx.update(
          "UPDATE service_call SET verdict = CASE WHEN state = 'callback' THEN 'SILENT' ELSE verdict END,"
              + " state = 'parked', released = 0 WHERE id {in}",
          (Object) Tx.longs(ids));
    }
  }

  /** Forgets entries that are counted, rejected or skipped. */
  public void remove(Collection<Long> ids) {
    if (!ids.isEmpty()) {
      tx.update("DELETE FROM service_call WHERE id {in}", (Object) Tx.longs(ids));
    }
  }
}
