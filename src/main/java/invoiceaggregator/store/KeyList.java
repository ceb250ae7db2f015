package invoiceaggregator.store;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A growing list of pairs of numbers, for a set-based statement. */
final class KeyList {
  /** More would make arrays so large that the garbage collector treats them apart, and slowly. */
  static final int PER_STATEMENT = 8192;

  private long[] lookups;
  private long[] values;
  private int size;

  KeyList() {
    this(16);
  }

  KeyList(int expected) {
    lookups = new long[Math.max(1, expected)];
    values = new long[lookups.length];
  }

  void add(long lookup, long value) {
    if (size == lookups.length) {
      lookups = Arrays.copyOf(lookups, size * 2);
      values = Arrays.copyOf(values, size * 2);
    }
    lookups[size] = lookup;
    values[size++] = value;
  }

  /** The distinct pairs, in parts, by rising lookup, so that the database walks its index once. */
  List<Dialect.Pairs> sorted() {
    // Sorting primitives is several times faster than sorting pairs. So each lookup is sorted with
    // its position in place of its lowest bits, and only the few that tie are compared.
    int bits = Long.SIZE - Long.numberOfLeadingZeros(size);
    long positions = (1L << bits) - 1;
    long[] order = new long[size];
    for (int i = 0; i < size; i++) {
      order[i] = (lookups[i] & ~positions) | i;
    }
    Arrays.sort(order);
    KeyList sorted = new KeyList(size);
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
    List<Dialect.Pairs> parts = new ArrayList<>();
    for (int from = 0; from < sorted.size; from += PER_STATEMENT) {
      int to = Math.min(sorted.size, from + PER_STATEMENT);
      parts.add(
          new Dialect.Pairs(
              Arrays.copyOfRange(sorted.lookups, from, to),
              Arrays.copyOfRange(sorted.values, from, to)));
    }
    return parts;
  }

  private record Pair(long lookup, long value) {}
}
