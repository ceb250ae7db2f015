package invoiceaggregator.store;

import java.util.Collection;

/** What is asked of the key index: lookups in rising order, which may repeat. */
final class Lookups {
  private final long[] least;
  private final long ignoredBits;

  private Lookups(long[] least, long ignoredBits) {
    this.least = least;
    this.ignoredBits = ignoredBits;
  }

  static Lookups of(Collection<Long> lookups) {
    return new Lookups(lookups.stream().mapToLong(Long::longValue).sorted().toArray(), 0);
  }

  /** The lookups of what {@link KeyList#sorted} gave. */
  static Lookups of(KeyList sorted) {
    return new Lookups(sorted.lookups, 0);
  }

  /** Every lookup of a folded invoice number, whatever its company. */
  static Lookups ofNumber(String number) {
    return new Lookups(new long[] {Keys.number(number)}, Keys.ANY_COMPANY);
  }

  int size() {
    return least.length;
  }

  long least(int index) {
    return least[index];
  }

  /** The first that matches this lookup or a greater one, or else {@link #size}. */
  int firstFrom(long lookup) {
    return firstAtLeast(least, 0, lookup & ~ignoredBits);
  }

  /** Visits the keys of a sorted list that match. */
  void match(KeyList keys, KeyIndex.Visitor visitor) {
    int next = keys.size == 0 ? least.length : firstFrom(keys.lookups[0]);
    for (int key = 0; key < keys.size && next < least.length; ) {
      long lookup = keys.lookups[key] & ~ignoredBits;
      if (lookup > least[next]) {
        next++;
      } else {
        if (lookup == least[next]) {
          visitor.key(keys.lookups[key], keys.details[key], keys.entryIds[key]);
        }
        key++;
      }
    }
  }

  /** Unlike the JDK's binary search, this finds the first of several equal numbers. */
  static int firstAtLeast(long[] rising, int from, long number) {
    int low = from;
    for (int high = rising.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (rising[middle] < number) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
