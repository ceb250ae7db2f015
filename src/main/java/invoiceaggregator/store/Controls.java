package invoiceaggregator.store;

import java.security.SecureRandom;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What every node and command must agree on, whatever settings each was started with. */
public final class Controls {
  /** What can be paused. */
  public enum Pause {
    INTAKE,
    DELIVERIES
  }

  private static final String TOTALS = "totals ";

  private final Tx tx;

  Controls(Tx tx) {
    this.tx = tx;
  }

  public boolean isPaused(Pause what) {
    return get("paused " + what).map(Boolean::parseBoolean).orElse(false);
  }

  public void setPaused(Pause what, boolean paused) {
    set("paused " + what, Boolean.toString(paused));
  }

  /** Records how the service runs, so that a command seals as the service would. */
  public void serviceStarted(List<String> sinks, int groupSize) {
    set("sinks", String.join(",", sinks));
    set("group size", Integer.toString(groupSize));
  }

  public List<String> sinks() {
    return get("sinks")
        .filter(names -> !names.isEmpty())
        .map(names -> List.of(names.split(",")))
        .orElse(List.of());
  }

  /** Zero if groups are not sealed by size. */
  int groupSize() {
    return get("group size").map(Integer::parseInt).orElse(0);
  }

  /** How many aggregates each day's totals file had when it was last written. */
  public Map<String, Long> totalsWritten() {
    Map<String, Long> days = new HashMap<>();
    tx.each(
        "SELECT name, value FROM control WHERE name LIKE ?",
        row ->
            days.put(row.getString(1).substring(TOTALS.length()), Long.valueOf(row.getString(2))),
        TOTALS + "%");
    return days;
  }

  public void totalsWritten(String day, long aggregates) {
    set(TOTALS + day, Long.toString(aggregates));
  }

  void forgetTotals(String day) {
    tx.update("DELETE FROM control WHERE name = ?", TOTALS + day);
  }

  /** The key that signs call-back URLs, made on first use. */
  public byte[] callbackKey() {
    byte[] key = new byte[32];
    new SecureRandom().nextBytes(key);
    tx.update(
        "INSERT INTO control VALUES ('callback key', ?) ON CONFLICT DO NOTHING",
        Base64.getEncoder().encodeToString(key));
    return Base64.getDecoder().decode(get("callback key").orElseThrow());
  }

  /** Gives a job to a node, unless a live node has it. It lapses with the node's own lease. */
  public boolean lease(String job, String node) {
    return tx.update(
            "INSERT INTO control VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value"
                + " WHERE control.value = excluded.value OR control.value NOT IN (SELECT id FROM node)",
            "lease " + job,
            node)
        == 1;
  }

  public void release(String job, String node) {
    tx.update("DELETE FROM control WHERE name = ? AND value = ?", "lease " + job, node);
  }

  private Optional<String> get(String name) {
    return tx.first("SELECT value FROM control WHERE name = ?", row -> row.getString(1), name);
  }

  private void set(String name, String value) {
    tx.update(
        "INSERT INTO control VALUES (?, ?) ON CONFLICT (name) DO UPDATE SET value = excluded.value",
        name,
        value);
  }
}
