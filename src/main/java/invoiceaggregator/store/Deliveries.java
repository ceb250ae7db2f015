package invoiceaggregator.store;

import invoiceaggregator.store.Events.Subject;
import invoiceaggregator.store.Queue.Ended;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The outbox: a row for each aggregate and sink. A row stays behind until its key's previous
 * aggregate has reached that sink, so whatever is pending may be sent in any order.
 */
public final class Deliveries {
  private static final String PREVIOUS_DELIVERED =
      "coalesce((SELECT x.state FROM delivery x WHERE x.id = delivery.previous_id AND x.lane = ?), 'done') = 'done'";

  /** Pending includes those in flight and those behind another. */
  public record Counts(long pending, long blocked, long delivered) {}

  private final Tx tx;

  Deliveries(Tx tx) {
    this.tx = tx;
  }

  public Queue queue(String sink) {
    return new Queue(tx, "delivery", sink, Subject.AGGREGATE);
  }

  // Here and below, || '' keeps the planner from an index that would read a whole lane.
  void add(long[] groupIds) {
    for (String sink : tx.controls().sinks()) {
      tx.update(
          "INSERT INTO delivery (id, lane, state, previous_id, next_try_at, created_at)"
              + " SELECT g.id, ?, CASE WHEN g.previous_id = 0 THEN 'pending' ELSE 'behind' END, g.previous_id, ?, ?"
              + " FROM entry_group g WHERE g.id {in}",
          sink,
          tx.now(),
          tx.now(),
          groupIds);
      tx.update(
          "UPDATE delivery SET state = 'pending' WHERE id {in} AND lane = ?"
              + " AND state || '' = 'behind' AND "
              + PREVIOUS_DELIVERED,
          groupIds,
          sink,
          sink);
    }
  }

  public void delivered(String sink, String owner, List<Ended> successes) {
    long[] ids =
        queue(sink)
            .end(owner, successes, "state = 'done', done_at = ?", ended -> new Object[] {tx.now()})
            .stream()
            .mapToLong(ended -> ended.claim().id())
            .toArray();
    if (ids.length > 0) {
      tx.ledger().count(Ledger.DELIVERED + sink, ids.length);
      tx.update(
          "UPDATE delivery SET state = 'pending' WHERE previous_id {in}"
              + " AND state = 'behind' AND lane || '' = ?",
          ids,
          sink);
    }
  }

  public boolean anyBehind() {
    return tx.number("SELECT 1 FROM delivery WHERE state = 'behind' LIMIT 1") == 1;
  }

  /** Frees the rows that one node added just as another delivered what they are behind. */
  public int catchUp(String sink) {
    return tx.update(
        "UPDATE delivery SET state = 'pending' WHERE lane = ? AND state <> 'done' AND state = 'behind' AND "
            + PREVIOUS_DELIVERED,
        sink,
        sink);
  }

  /** Every sink that the service has, that has been delivered to or that has a delivery to come. */
  public List<String> sinks() {
    Set<String> sinks = new TreeSet<>(tx.controls().sinks());
    sinks.addAll(tx.ledger().counters(Ledger.DELIVERED).keySet());
    sinks.addAll(sinksWithWork());
    return List.copyOf(sinks);
  }

  /** The sinks that have a delivery to come, found without reading a backlog. */
  public List<String> sinksWithWork() {
    List<String> sinks = new ArrayList<>();
    String next =
        "SELECT lane FROM delivery WHERE state <> 'done' AND lane > ? ORDER BY lane LIMIT 1";
    for (String lane = "";
        (lane = tx.first(next, row -> row.getString(1), lane).orElse(null)) != null; ) {
      sinks.add(lane);
    }
    return sinks;
  }

  /** The counts of every sink that the service has, or that has been delivered to. */
  public Map<String, Counts> counts() {
    Map<String, Long> delivered = tx.ledger().counters(Ledger.DELIVERED);
    tx.controls().sinks().forEach(sink -> delivered.putIfAbsent(sink, 0L));
    Map<String, Counts> counts = new TreeMap<>();
    delivered.forEach((sink, done) -> counts.put(sink, new Counts(0, 0, done)));
    tx.each(
        "SELECT lane, count(*), sum(CASE WHEN state = 'blocked' THEN 1 ELSE 0 END) FROM delivery"
            + " WHERE state <> 'done' GROUP BY lane",
        row ->
            counts.put(
                row.getString(1),
                new Counts(
                    row.getLong(2) - row.getLong(3),
                    row.getLong(3),
                    delivered.getOrDefault(row.getString(1), 0L))));
    return counts;
  }
}
