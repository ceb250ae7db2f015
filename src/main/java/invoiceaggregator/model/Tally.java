package invoiceaggregator.model;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** Count and money by state. */
public final class Tally {
  private final Map<State, Totals> byState = new EnumMap<>(State.class);

  /** The live totals of one state. */
  public Totals of(State state) {
    return byState.computeIfAbsent(state, unused -> new Totals());
  }

  public void add(Tally other) {
    other.byState.forEach((state, totals) -> of(state).add(totals));
  }

  public void move(State from, State to, Totals totals) {
    of(from).subtract(totals);
    of(to).add(totals);
  }

  public long received() {
    return byState.values().stream().mapToLong(Totals::count).sum();
  }

  /** The count of every state, after that of all entries received. */
  public Map<String, Long> counts() {
    Map<String, Long> counts = new LinkedHashMap<>();
    counts.put("received", received());
    for (State state : State.values()) {
      counts.put(state.toString(), of(state).count());
    }
    return counts;
  }

  /** The money of every state, by currency. */
  public Map<String, Map<String, String>> money() {
    Map<String, Map<String, String>> money = new LinkedHashMap<>();
    for (State state : State.values()) {
      money.put(state.toString(), of(state).money());
    }
    return money;
  }

  /** The stored form: a line for each state that has entries. */
  public String encode() {
    StringJoiner text = new StringJoiner("\n");
    byState.forEach(
        (state, totals) -> {
          if (!totals.byCurrency().isEmpty()) {
            text.add(state + " " + totals.encode());
          }
        });
    return text.toString();
  }

  public static Tally decode(String text) {
    Tally tally = new Tally();
    for (String line : text.split("\n", -1)) {
      int space = line.indexOf(' ');
      if (space > 0) {
        tally.byState.put(
            State.of(line.substring(0, space)), Totals.decode(line.substring(space + 1)));
      }
    }
    return tally;
  }

  /** For people, such as {@code 40 open (EUR 12.30), 2 duplicate (EUR 1.00)}. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ").setEmptyValue("no entries");
    byState.forEach(
        (state, totals) -> {
          if (totals.count() != 0) {
            text.add(totals.count() + " " + state + " (" + totals + ")");
          }
        });
    return text.toString();
  }
}
