package invoiceaggregator.store;

import java.util.Map;
import java.util.TreeMap;

/** How long the oldest unfinished work has waited, in milliseconds. */
public final class Oldest {
  private final Tx tx;

  public Oldest(Tx tx) {
    this.tx = tx;
  }

  /** By sink, for those that have an undelivered aggregate. */
  public Map<String, Long> deliveries() {
    return ages("SELECT lane, min(created_at) FROM delivery WHERE state <> 'done' GROUP BY lane");
  }

  /** By what the entries wait for: the {@code service}, or a {@code callback}. */
  public Map<String, Long> waitingEntries() {
    return ages(
        "SELECT CASE WHEN state = 'callback' THEN 'callback' ELSE 'service' END, min(created_at)"
            + " FROM service_call WHERE state <> 'parked' GROUP BY 1");
  }

  private Map<String, Long> ages(String sql) {
    long now = tx.now();
    Map<String, Long> ages = new TreeMap<>();
    tx.each(sql, row -> ages.put(row.getString(1), Math.max(0, now - row.getLong(2))));
    return ages;
  }
}
