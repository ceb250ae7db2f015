package invoiceaggregator.store;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.State;
import invoiceaggregator.model.Tally;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Retention's work on entries: first their details go, then they are forgotten. */
public final class PurgedEntries {
  private static final int RUNS_PER_STEP = 500;
  private static final int ENTRIES_PER_STEP = 5000;
  private static final String OF_RUN = " BETWEEN r.id AND r.id + r.entry_count - 1";

  /**
   * Whether the run r has been settled since a time, which is bound four times. It is delivered
   * everywhere, or needs nobody; nothing has happened to it since; and no entry that is still to be
   * decided refers to it.
   */
  private static final String SETTLED =
      "r.standing <> 'OUTSTANDING' AND CASE WHEN r.state = 'counted' THEN "
          + Run.COMPLETED_AT
          + " BETWEEN 1 AND ?"
          + " AND NOT EXISTS (SELECT 1 FROM delivery d WHERE d.id = r.group_id"
          + " AND (d.state <> 'done' OR d.done_at > ?) {each})"
          + " ELSE r.state IN ('duplicate', 'rejected', 'skipped')"
          + " AND coalesce((SELECT s.committed_at FROM slice s"
          + " WHERE s.first_entry_id BETWEEN ((r.id >> 32) << 32) AND r.id"
          + " ORDER BY s.first_entry_id DESC LIMIT 1), 0) <= ? END"
          + " AND NOT EXISTS (SELECT 1 FROM event e WHERE e.subject_id"
          + OF_RUN
          + " AND e.subject = 'ENTRY' AND e.happened_at > ? {each})"
          + " AND NOT EXISTS (SELECT 1 FROM entry_link l WHERE l.earlier_id"
          + OF_RUN
          + " AND (SELECT x.state FROM entry_run x WHERE x.id <= l.entry_id ORDER BY x.id DESC LIMIT 1)"
          + " IN ('held', 'waiting') {each})";

  static final String HAS_DETAILS =
      "NOT EXISTS (SELECT 1 FROM purged_run p WHERE p.id = r.id {each})";

  /** What goes. */
  public enum Depth {
    DETAILS,
    IDS
  }

  /**
   * A step's worth of work.
   *
   * @param runs the settled runs
   * @param passed the batches that were looked through to their end
   * @param next the entry id to go on from
   */
  public record Due(List<Long> runs, List<Long> passed, long next) {}

  private final Tx tx;

  public PurgedEntries(Tx tx) {
    this.tx = tx;
  }

  /** Looks on from an entry id. It only reads. Empty if no old batch is left. */
  public Optional<Due> due(Depth depth, long from, long settledBy) {
    List<Long> batches = new PurgedBatches(tx).old(depth, Ids.batchOf(from), settledBy);
    List<Long> runs = new ArrayList<>();
    List<Long> passed = new ArrayList<>();
    long entries = 0;
    long next = from;
    for (long batch : batches) {
      for (long[] run :
          tx.list(
              "SELECT r.id, r.entry_count FROM entry_run r WHERE r.id BETWEEN ? AND ? AND "
                  + condition(depth)
                  + " ORDER BY r.id LIMIT ?",
              row -> new long[] {row.getLong(1), row.getLong(2)},
              Math.max(from, Ids.firstOf(batch)),
              Ids.lastOf(batch),
              settledBy,
              settledBy,
              settledBy,
              settledBy,
              RUNS_PER_STEP)) {
        runs.add(run[0]);
        entries += run[1];
        if (runs.size() == RUNS_PER_STEP || entries >= ENTRIES_PER_STEP) {
          return Optional.of(new Due(runs, passed, run[0] + run[1]));
        }
      }
      passed.add(batch);
      next = Ids.firstOf(batch + 1);
    }
    return batches.isEmpty() ? Optional.empty() : Optional.of(new Due(runs, passed, next));
  }

  public boolean hasLostDetails(long entryId) {
    return tx.number(
            "SELECT count(*) FROM batch b WHERE b.id = ? AND (b.purged_at > 0 OR EXISTS (SELECT 1 FROM purged_run p"
                + " WHERE p.id = (SELECT max(r.id) FROM entry_run r WHERE r.id <= ?)))",
            Ids.batchOf(entryId),
            entryId)
        > 0;
  }

  private static String condition(Depth depth) {
    return depth == Depth.DETAILS ? HAS_DETAILS + " AND " + SETTLED : SETTLED;
  }

  /** Purges those of the runs that are still settled, and returns how many entries that was. */
  public int purge(Depth depth, List<Long> candidates, long settledBy) {
    if (candidates.isEmpty()) {
      return 0;
    }
    // A run's id is that of its first entry, and all its entries have one company.
    List<EntryRecord> firsts = tx.entries().lock(candidates);
    // A redelivery locks its aggregate too, so it comes wholly before or after.
    tx.numbers(
        "SELECT g.id FROM entry_group g WHERE g.id {in} ORDER BY g.id {lock}",
        (Object) groupsOf(firsts));
    long[] runs =
        Tx.longs(
            tx.numbers(
                "SELECT r.id FROM entry_run r WHERE r.id {in} AND " + condition(depth),
                Tx.longs(candidates),
                settledBy,
                settledBy,
                settledBy,
                settledBy));
    List<EntryRecord> entries = new ArrayList<>();
    tx.entries().each("WHERE r.id {in} ORDER BY r.id", entries::add, (Object) runs);
    long[] ids = entries.stream().mapToLong(entry -> entry.id).toArray();
    long[] groups = groupsOf(entries);
    int mark = depth == Depth.DETAILS ? 1 : 2;
    tx.update("UPDATE entry_group SET purged = ? WHERE id {in} AND purged < ?", mark, groups, mark);
    tx.update("DELETE FROM event WHERE subject_id {in} AND subject = 'ENTRY'", (Object) ids);
    tx.update("DELETE FROM event WHERE subject_id {in} AND subject = 'AGGREGATE'", (Object) groups);
    if (depth == Depth.DETAILS) {
      tx.entries().update(entries.stream().map(EntryRecord::withoutDetails).toList());
      tx.update(
          "INSERT INTO purged_run SELECT r.id FROM entry_run r WHERE r.id {in} AND " + HAS_DETAILS,
          (Object) ids);
    } else {
      forget(entries, ids, runs);
    }
    return entries.size();
  }

  private void forget(List<EntryRecord> entries, long[] ids, long[] runs) {
    new KeyIndex(tx).remove(entries);
    tx.update("DELETE FROM entry_run WHERE id {in}", (Object) runs);
    tx.update("DELETE FROM purged_run WHERE id {in}", (Object) ids);
    tx.update("DELETE FROM entry_link WHERE earlier_id {in}", (Object) ids);
    tx.batch(
        "DELETE FROM entry_link WHERE earlier_id = ? AND entry_id = ?",
        entries.stream().filter(entry -> entry.relatedId != 0).toList(),
        entry -> new Object[] {entry.relatedId, entry.id});
    entries.stream()
        .collect(
            Collectors.groupingBy(
                entry -> Ids.batchOf(entry.id), TreeMap::new, Collectors.toList()))
        .forEach(this::leaveBatch);
  }

  private void leaveBatch(long batch, List<EntryRecord> entries) {
    Tally leaving = new Tally();
    entries.forEach(entry -> leaving.of(entry.state()).add(entry.entry));
    for (State state : State.values()) {
      tx.ledger().subtract(batch, state, leaving.of(state));
    }
    // A slice goes with its last entry. Until then its rows stay known by their bytes.
    tx.update(
        "DELETE FROM slice WHERE first_entry_id BETWEEN (SELECT max(s.first_entry_id) FROM slice s"
            + " WHERE s.first_entry_id BETWEEN ? AND ?) AND ? AND NOT EXISTS (SELECT 1 FROM entry_run r"
            + " WHERE r.id >= slice.first_entry_id AND r.id < slice.first_entry_id + slice.entry_count {each})",
        Ids.firstOf(batch),
        entries.get(0).id,
        entries.get(entries.size() - 1).id);
    tx.update("UPDATE batch SET forgotten = forgotten + ? WHERE id = ?", entries.size(), batch);
  }

  private static long[] groupsOf(List<EntryRecord> entries) {
    return entries.stream().mapToLong(entry -> entry.groupId).distinct().toArray();
  }
}
