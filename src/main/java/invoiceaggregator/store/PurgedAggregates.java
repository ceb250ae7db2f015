package invoiceaggregator.store;

import invoiceaggregator.model.Group;
import invoiceaggregator.model.Times;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Retention's work on aggregates, which follows that on their entries. */
public final class PurgedAggregates {
  private static final int STEP = 500;

  /** A key's last aggregate stays, since the next one takes its sequence from it. */
  private static final String SPENT =
      "g.purged = 2 AND NOT EXISTS (SELECT 1 FROM entry_run r WHERE r.group_id = g.id {each})"
          + " AND EXISTS (SELECT 1 FROM entry_group n WHERE n.group_key = g.group_key"
          + " AND n.sequence > g.sequence AND n.completed_at > 0 {each})";

  private final Tx tx;

  public PurgedAggregates(Tx tx) {
    this.tx = tx;
  }

  /** Whether an aggregate still has its bytes. If so, it keeps them until this transaction ends. */
  public boolean lockIfWhole(long groupId) {
    return tx.number("SELECT g.purged FROM entry_group g WHERE g.id = ? {lock}", groupId) == 0;
  }

  /** The next few aggregates whose entries are all forgotten. */
  public List<Long> spent(long from) {
    return tx.numbers(
        "SELECT g.id FROM entry_group g WHERE g.id >= ? AND " + SPENT + " ORDER BY g.id LIMIT ?",
        from,
        STEP);
  }

  /** Deletes those that no totals file will be written from again. */
  public void delete(List<Long> spent) {
    Map<String, Long> sealed = tx.ledger().sealedByDay();
    Map<String, Long> written = tx.controls().totalsWritten();
    boolean hasTotals = tx.controls().sinks().contains("file");
    String today = Times.day(tx.now());
    List<Long> ids = new ArrayList<>();
    Set<String> days = new TreeSet<>();
    for (Group aggregate : tx.groups().load(spent)) {
      String day = Times.day(aggregate.completedAt);
      Long count = sealed.get(day);
      if (day.compareTo(today) < 0
          && (count == null || !hasTotals || count.equals(written.get(day)))) {
        ids.add(aggregate.id);
        days.add(day);
      }
    }
    tx.each(
        "DELETE FROM delivery WHERE id {in} RETURNING lane",
        row -> tx.ledger().count(Ledger.FORGOTTEN_DELIVERIES + row.getString(1), 1),
        (Object) Tx.longs(ids));
    for (String rows :
        List.of("event WHERE subject = 'AGGREGATE' AND subject_id", "entry_group WHERE id")) {
      tx.update("DELETE FROM " + rows + " {in}", (Object) Tx.longs(ids));
    }
    // Without its counter, a day's totals file is never rebuilt from what is left of that day.
    for (String day : days) {
      tx.update("DELETE FROM counter WHERE name = ?", Ledger.SEALED_ON + day);
      tx.controls().forgetTotals(day);
    }
  }
}
