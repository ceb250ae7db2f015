package invoiceaggregator.store;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A growing list of keys, in arrays, since there are far too many for an object each. */
final class KeyList {
  private static final int BYTES_PER_KEY = 2 * Long.BYTES + Integer.BYTES;

  long[] lookups;
  int[] details;
  long[] entryIds;
  int size;

  KeyList(int expected) {
    lookups = new long[expected];
    details = new int[expected];
    entryIds = new long[expected];
  }

  void add(long lookup, int detail, long entryId) {
    makeRoom(1);
    lookups[size] = lookup;
    details[size] = detail;
    entryIds[size++] = entryId;
  }

  void add(KeyList other, int index) {
    add(other.lookups[index], other.details[index], other.entryIds[index]);
  }

  private void makeRoom(int more) {
    if (size + more > lookups.length) {
      int length = Math.max(size + more, 2 * size);
      lookups = Arrays.copyOf(lookups, length);
      details = Arrays.copyOf(details, length);
      entryIds = Arrays.copyOf(entryIds, length);
    }
  }

  /** The same keys by rising lookup. */
  KeyList sorted() {
    // The JDK cannot sort arrays together. So a lookup is sorted with its position in place of its
    // lowest bits, and those that tie are sorted again by these bits.
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(size);
    long low = (1L << bits) - 1;
    long[] order = new long[size];
    Arrays.setAll(order, i -> (lookups[i] & ~low) | i);
    Arrays.sort(order);
    KeyList sorted = new KeyList(size);
    while (sorted.size < size) {
      sorted.addTying(this, order, bits);
    }
    return sorted;
  }

  private void addTying(KeyList source, long[] order, int bits) {
    long low = (1L << bits) - 1;
    long high = order[size] & ~low;
    int end = size;
    for (; end < order.length && (order[end] & ~low) == high; end++) {
      int position = (int) (order[end] & low);
      order[end] = (source.lookups[position] & low) << bits | position;
    }
    if (end - size > 1) {
      Arrays.sort(order, size, end);
    }
    while (size < end) {
      add(source, (int) (order[size] & low));
    }
  }

  /** The stored form: the lookups, the entry ids and then the details, all little-endian. */
  byte[] encode() {
    ByteBuffer bytes = ByteBuffer.allocate(size * BYTES_PER_KEY).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asLongBuffer().put(lookups, 0, size).put(entryIds, 0, size);
    bytes.position(size * 2 * Long.BYTES).asIntBuffer().put(details, 0, size);
    return bytes.array();
  }

  void addEncoded(byte[] encoded) {
    int count = encoded.length / BYTES_PER_KEY;
    makeRoom(count);
    ByteBuffer bytes = ByteBuffer.wrap(encoded).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asLongBuffer().get(lookups, size, count).get(entryIds, size, count);
    bytes.position(count * 2 * Long.BYTES).asIntBuffer().get(details, size, count);
    size += count;
  }
}
