package invoiceaggregator.store;

import invoiceaggregator.model.State;
import invoiceaggregator.model.Tally;
import invoiceaggregator.model.Totals;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The running totals that let {@code status} answer without reading entries. Every node changes the
 * same few rows, so changes are gathered and written just before the commit, in a fixed order.
 */
public final class Ledger {
  static final String OPEN_GROUPS = "open groups";
  static final String DELIVERED = "delivered ";
  static final String FORGOTTEN_DELIVERIES = "forgotten deliveries ";
  static final String SEALED_ON = "sealed on ";

  private final Tx tx;
  private final Tally overall = new Tally();
  private final SortedMap<Long, Tally> byBatch = new TreeMap<>();
  private final SortedMap<String, Long> counters = new TreeMap<>();

  Ledger(Tx tx) {
    this.tx = tx;
  }

  /** The count and money of every entry in the store, by state. */
  public Tally tally() {
    return read("");
  }

  /** The same for one batch, with every counted entry as open. */
  public Tally tally(long batchId) {
    return readBatch(batchId, "");
  }

  public long openGroups() {
    return tx.number("SELECT value FROM counter WHERE name = ?", OPEN_GROUPS);
  }

  /** How many aggregates were sealed on each day, by its date in UTC. */
  public Map<String, Long> sealedByDay() {
    return counters(SEALED_ON);
  }

  Map<String, Long> counters(String prefix) {
    Map<String, Long> found = new TreeMap<>();
    tx.each(
        "SELECT name, value FROM counter WHERE name LIKE ?",
        row -> found.put(row.getString(1).substring(prefix.length()), row.getLong(2)),
        prefix + "%");
    return found;
  }

  void add(long batchId, State state, Totals totals) {
    overall.of(state).add(totals);
    ofBatch(batchId, state).add(totals);
  }

  void subtract(long batchId, State state, Totals totals) {
    overall.of(state).subtract(totals);
    ofBatch(batchId, state).subtract(totals);
  }

  private Totals ofBatch(long batchId, State state) {
    return byBatch
        .computeIfAbsent(batchId, unused -> new Tally())
        .of(state.isCounted() ? State.OPEN : state);
  }

  void sealed(Totals totals) {
    overall.move(State.OPEN, State.AGGREGATED, totals);
  }

  void count(String counter, long change) {
    if (change != 0) {
      counters.merge(counter, change, Long::sum);
    }
  }

  void flush() {
    byBatch.forEach(
        (id, change) -> {
          Tally tally = readBatch(id, " {lock}");
          tally.add(change);
          tx.update("UPDATE batch SET tally = ? WHERE id = ?", tally.encode(), id);
        });
    if (!overall.encode().isEmpty()) {
      Tally tally = read(" {lock}");
      tally.add(overall);
      tx.update("UPDATE control SET value = ? WHERE name = 'tally'", tally.encode());
    }
    counters.forEach(
        (name, change) ->
            tx.update(
                "INSERT INTO counter VALUES (?, ?)"
                    + " ON CONFLICT (name) DO UPDATE SET value = counter.value + excluded.value",
                name,
                change));
  }

  private Tally read(String lock) {
    return tx.first(
            "SELECT value FROM control g WHERE name = 'tally'" + lock,
            row -> Tally.decode(row.getString(1)))
        .orElseThrow();
  }

  private Tally readBatch(long id, String lock) {
    return tx.first(
            "SELECT tally FROM batch g WHERE id = ?" + lock,
            row -> Tally.decode(row.getString(1)),
            id)
        .orElseThrow();
  }
}
