package invoiceaggregator.store;

import invoiceaggregator.model.Batch;
import invoiceaggregator.store.PurgedEntries.Depth;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Retention's work on batches, which follows that on their entries. */
public final class PurgedBatches {
  private static final int STEP = 100;
  private static final String RUNS =
      "SELECT 1 FROM entry_run r WHERE r.id >= (g.id << 32) AND r.id < ((g.id + 1) << 32)";

  // || '' keeps the planner on the index by id, which needs no sorting.
  private static final String FINISHED = "g.stage || '' IN ('READ', 'REJECTED')";

  /** A file is kept for a reading that has been asked for. */
  private static final String FILES_DUE =
      "g.purged_at > 0 AND g.path IS NOT NULL AND "
          + FINISHED
          + " AND NOT EXISTS (SELECT 1 FROM batch q WHERE q.stage = 'QUEUED' AND q.rereads = g.id {each})";

  private final Tx tx;

  public PurgedBatches(Tx tx) {
    this.tx = tx;
  }

  /** The next few batches that may have something to purge. */
  List<Long> old(Depth depth, long from, long settledBy) {
    return tx.numbers(
        "SELECT g.id FROM batch g WHERE g.id >= ? AND "
            + (depth == Depth.DETAILS ? "g.purged_at = 0 AND " : "")
            + FINISHED
            + " AND g.received_at <= ? AND g.finished_at <= ? AND g.withdrawn_at <= ? ORDER BY g.id LIMIT ?",
        from,
        settledBy,
        settledBy,
        settledBy,
        STEP);
  }

  /** Marks those of the batches that have no details left, which lets their files go. */
  public void detailsPassed(List<Long> batches, long settledBy) {
    long[] ids = Tx.longs(batches);
    // A staging table's batch never ends.
    tx.update(
        "UPDATE batch AS g SET purged_at = ? WHERE g.id {in} AND g.kind <> 'TABLE' AND NOT EXISTS ("
            + RUNS
            + " AND "
            + PurgedEntries.HAS_DETAILS
            + " {each})",
        tx.now(),
        ids);
    tx.update(
        "DELETE FROM event WHERE subject = 'BATCH' AND happened_at <= ? AND subject_id IN"
            + " (SELECT g.id FROM batch g WHERE g.id {in} AND (g.purged_at > 0 OR g.kind = 'TABLE'))",
        settledBy,
        ids);
  }

  /** Deletes those of the batches that have neither entries nor files left. */
  public void idsPassed(List<Long> batches) {
    // The newest stays, or SQLite would give its id out again.
    Map<Long, String> deleted = new HashMap<>();
    tx.each(
        "DELETE FROM batch AS g WHERE g.id {in} AND g.purged_at > 0 AND g.path IS NULL AND "
            + FINISHED
            + " AND g.id < (SELECT max(id) FROM batch) AND NOT EXISTS ("
            + RUNS
            + " {each}) RETURNING id, token",
        row -> deleted.put(row.getLong(1), row.getString(2)),
        (Object) Tx.longs(batches));
    tx.update(
        "DELETE FROM event WHERE subject = 'BATCH' AND subject_id {in}",
        (Object) Tx.longs(deleted.keySet()));
    tx.requests().forget(deleted.values());
  }

  /** The next few batches whose files may go. */
  public List<Long> withFilesDue(long from) {
    return tx.numbers(
        "SELECT g.id FROM batch g WHERE g.id >= ? AND " + FILES_DUE + " ORDER BY g.id LIMIT ?",
        from,
        STEP);
  }

  /** Locks those of the batches whose files may still go. */
  public List<Batch> lockFilesDue(List<Long> batches) {
    return tx.list(
        Batches.SELECT + "WHERE g.id {in} AND " + FILES_DUE + " ORDER BY g.id {lock}",
        Batches::map,
        (Object) Tx.longs(batches));
  }

  /** Frees the batch's place in the archive, if its details had gone by the given time. */
  public void filesGone(Batch batch, long purgedBy) {
    tx.update(
        "UPDATE batch SET path = NULL, first_path = NULL WHERE id = ? AND purged_at <= ?",
        batch.id(),
        purgedBy);
  }

  /** How many batches are past their time, and keep their files for an entry that is not. */
  public long kept(long settledBy) {
    return tx.number(
        "SELECT count(*) FROM batch g WHERE g.purged_at = 0 AND g.path IS NOT NULL AND g.finished_at <= ?",
        settledBy);
  }

  /** How many of a batch's entries are forgotten. */
  public long forgotten(long batchId) {
    return tx.number("SELECT forgotten FROM batch WHERE id = ?", batchId);
  }
}
