package invoiceaggregator.simulation;

import java.util.Map;
import java.util.TreeMap;

/** Counts what really happened in a number of schedules, since a planned fault may never be met. */
final class Coverage {
  private final Map<String, Map<String, Integer>> counts = new TreeMap<>();

  synchronized void saw(Object topic, Object what) {
    counts
        .computeIfAbsent(topic.toString(), unused -> new TreeMap<>())
        .merge(what.toString(), 1, Integer::sum);
  }

  synchronized Map<String, Integer> of(Object topic) {
    return Map.copyOf(counts.getOrDefault(topic.toString(), Map.of()));
  }

  @Override
  public synchronized String toString() {
    StringBuilder text = new StringBuilder();
    counts.forEach((topic, seen) -> text.append(topic).append(": ").append(seen).append('\n'));
    return text.toString();
  }
}
