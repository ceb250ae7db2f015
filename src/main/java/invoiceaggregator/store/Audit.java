package invoiceaggregator.store;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Faults;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.State;
import invoiceaggregator.model.Tally;
import invoiceaggregator.model.Times;
import invoiceaggregator.model.Totals;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/** Recomputes every stored total from the entries' own documents. Give it a snapshot. */
public final class Audit {
  /** Hears what is found, as it is found. */
  public interface Findings {
    /** What a batch's entries add up to. */
    void batch(Batch batch, Tally recomputed);

    void difference(String subject, String what);
  }

  private final Tx tx;
  private final Findings findings;
  private final Tally overall = new Tally();

  public Audit(Tx tx, Findings findings) {
    this.tx = tx;
    this.findings = findings;
  }

  public void all() {
    tx.each(Batches.SELECT + "ORDER BY id", row -> batch(Batches.map(row)));
    compare("store", "running total", tx.ledger().tally(), overall);
    groups();
    deliveries();
    strays();
  }

  public void batch(Batch batch) {
    String subject = Ids.batch(batch.id());
    Tally recomputed = new Tally();
    long[] standing = {0};
    tx.each(
        "SELECT s.*, x.entry_count AS stated_count, x.totals AS stated_totals FROM ("
            + Run.SELECT
            + "WHERE r.id BETWEEN ? AND ?) s CROSS JOIN entry_run x WHERE x.id = s.id",
        row ->
            run(
                row,
                record -> {
                  recomputed.of(record.state()).add(record.entry);
                  standing[0] += record.isLive() ? 1 : 0;
                }),
        Ids.firstOf(batch.id()),
        Ids.lastOf(batch.id()));
    long kept = batch.stored() - new PurgedBatches(tx).forgotten(batch.id());
    if (recomputed.received() != kept) {
      findings.difference(
          subject, kept + " entries were stored, but " + recomputed.received() + " are there");
    }
    if (batch.withdrawnAt() != 0 && standing[0] > 0) {
      findings.difference(
          subject,
          "it is withdrawn, but "
              + standing[0]
              + " entries are not taken back yet: run `withdraw "
              + subject
              + "` again");
    }
    Tally unsealed = new Tally();
    unsealed.add(recomputed);
    unsealed.move(State.AGGREGATED, State.OPEN, recomputed.of(State.AGGREGATED));
    compare(subject, "tally", tx.ledger().tally(batch.id()), unsealed);
    overall.add(recomputed);
    findings.batch(batch, recomputed);
  }

  private void run(ResultSet row, Consumer<EntryRecord> consumer) throws SQLException {
    String subject = Ids.entry(row.getLong(1));
    Totals found = new Totals();
    try {
      Run.read(row, id -> true, consumer.andThen(record -> found.add(record.entry)));
      compare(
          subject,
          "the total stored with it",
          Totals.decode(row.getString("stated_totals")),
          found);
    } catch (RuntimeException e) {
      findings.difference(subject, "it cannot be read: " + Faults.describe(e));
    }
    if (found.count() != row.getInt("stated_count")) {
      findings.difference(
          subject,
          row.getInt("stated_count")
              + " entries were stored from here, but "
              + found.count()
              + " are there");
    }
  }

  /** The runs' totals have been held against their documents, so they can stand for them here. */
  private void groups() {
    Map<String, Long> sealed = new TreeMap<>();
    long[] open = {0};
    tx.each(
        Groups.COLUMNS
            + ", (SELECT string_agg(r.totals, ' ') FROM entry_run r WHERE r.group_id = g.id) AS runs,"
            + " (SELECT count(*) FROM delivery d WHERE d.id = g.id) AS deliveries, g.purged FROM entry_group g",
        row -> {
          Group group = Groups.map(row);
          // Retention may have forgotten some of its entries.
          if (row.getInt("purged") < 2) {
            compare(
                group.aggregateId(),
                "its total",
                group.totals,
                Totals.decode(Objects.toString(row.getString("runs"), "")));
          }
          if (group.isSealed() != (row.getLong("deliveries") > 0)) {
            findings.difference(
                group.aggregateId(),
                group.isSealed()
                    ? "the aggregate has no delivery"
                    : "the open group has a delivery");
          }
          if (group.isSealed()) {
            sealed.merge(Times.day(group.completedAt), 1L, Long::sum);
          } else {
            open[0]++;
          }
        });
    compare("open groups", tx.ledger().openGroups(), open[0]);
    Map<String, Long> stated = tx.ledger().sealedByDay();
    if (!tx.ledger().counters(Ledger.FORGOTTEN_DELIVERIES).isEmpty()) {
      // Retention drops a day's counter with the first of that day's aggregates.
      sealed.keySet().retainAll(stated.keySet());
    }
    compare("aggregates sealed on ", stated, sealed);
  }

  private void deliveries() {
    Map<String, Long> done = tx.ledger().counters(Ledger.FORGOTTEN_DELIVERIES);
    tx.each(
        "SELECT lane, count(*) FROM delivery WHERE state = 'done' GROUP BY lane",
        row -> done.merge(row.getString(1), row.getLong(2), Long::sum));
    compare("deliveries to ", tx.ledger().counters(Ledger.DELIVERED), done);
  }

  /** Rows that have lost the row that they belong to. */
  private void strays() {
    stray(
        "it belongs to no batch",
        "entry_run r WHERE NOT EXISTS (SELECT 1 FROM batch b WHERE b.id = (r.id >> 32) {each})");
    stray(
        "it is counted, but in no group",
        "entry_run r WHERE r.state = 'counted' AND NOT EXISTS (SELECT 1 FROM entry_group g WHERE g.id = r.group_id {each})");
    stray(
        "it is in a group, but not counted",
        "entry_run r WHERE r.state <> 'counted' AND r.group_id IS NOT NULL");
    stray(
        "the aggregate that began with it is gone, but has a delivery",
        "delivery r WHERE NOT EXISTS (SELECT 1 FROM entry_group g WHERE g.id = r.id {each})");
    stray(
        "it is waiting, but not queued for the service or the route",
        "entry_run r WHERE r.state <> 'counted' AND r.state = 'waiting' AND r.entry_count <>"
            + " (SELECT count(*) FROM service_call c WHERE c.id >= r.id AND c.id < r.id + r.entry_count AND c.state <> 'parked')");
    stray(
        "it is queued for the service or the route, but not waiting",
        "service_call r WHERE r.state <> 'parked' AND 'waiting' <>"
            + " coalesce((SELECT x.state FROM entry_run x WHERE x.id <= r.id ORDER BY x.id DESC LIMIT 1), '')");
  }

  private void stray(String what, String rows) {
    tx.each(
        "SELECT r.id FROM " + rows, row -> findings.difference(Ids.entry(row.getLong(1)), what));
  }

  private void compare(String subject, String what, Tally stated, Tally found) {
    for (State state : State.values()) {
      compare(
          subject, "its " + what + " of " + state + " entries", stated.of(state), found.of(state));
    }
  }

  private void compare(String subject, String what, Totals stated, Totals found) {
    if (!stated.equals(found)) {
      findings.difference(
          subject,
          "%s is %d (%s), but the entries add up to %d (%s)"
              .formatted(what, stated.count(), stated, found.count(), found));
    }
  }

  private void compare(String what, Map<String, Long> stated, Map<String, Long> found) {
    Set<String> names = new TreeSet<>(stated.keySet());
    names.addAll(found.keySet());
    names.forEach(
        name -> compare(what + name, stated.getOrDefault(name, 0L), found.getOrDefault(name, 0L)));
  }

  private void compare(String what, long stated, long found) {
    if (stated != found) {
      findings.difference(
          "store", "its count of " + what + " is " + stated + ", but there are " + found);
    }
  }
}
