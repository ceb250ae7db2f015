package invoiceaggregator.store;

import java.util.Arrays;

/** A growing list of pairs of numbers, for a set-based statement. */
final class KeyList {
  private long[] lookups = new long[16];
  private long[] values = new long[16];
  private int size;

  void add(long lookup, long value) {
    if (size == lookups.length) {
      lookups = Arrays.copyOf(lookups, size * 2);
      values = Arrays.copyOf(values, size * 2);
    }
    lookups[size] = lookup;
    values[size++] = value;
  }

  boolean isEmpty() {
    return size == 0;
  }

  /** The distinct pairs by rising lookup, so that the database walks its index once. */
  Dialect.Pairs sorted() {
    // Sorting primitives is several times faster than sorting pairs. So each lookup is sorted with
    // its position in place of its lowest bits, and only the few that tie are compared.
    int bits = Long.SIZE - Long.numberOfLeadingZeros(size);
    long positions = (1L << bits) - 1;
    long[] order = new long[size];
    for (int i = 0; i < size; i++) {
      order[i] = (lookups[i] & ~positions) | i;
    }
    Arrays.sort(order);
    KeyList sorted = new KeyList();
    for (int from = 0, to = 1; from < size; to++) {
      if (to < size && (order[to] & ~positions) == (order[from] & ~positions)) {
        continue;
      }
      if (to - from == 1) {
        int i = (int) (order[from] & positions);
        sorted.add(lookups[i], values[i]);
      } else {
        Arrays.stream(order, from, to)
            .mapToObj(
                item ->
                    new Pair(lookups[(int) (item & positions)], values[(int) (item & positions)]))
            .distinct()
            .forEach(pair -> sorted.add(pair.lookup, pair.value));
      }
      from = to;
    }
    return new Dialect.Pairs(
        Arrays.copyOf(sorted.lookups, sorted.size), Arrays.copyOf(sorted.values, sorted.size));
  }

  private record Pair(long lookup, long value) {}
}
