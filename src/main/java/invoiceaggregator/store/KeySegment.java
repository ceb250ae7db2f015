package invoiceaggregator.store;

import java.nio.ByteBuffer;
import java.util.function.LongConsumer;

/**
 * Keys in order of lookup, cut into the rows of key_block. A key may be removed from its block, but
 * none is ever added or moved, so the bounds hold for as long as the segment lasts.
 *
 * @param firsts the least lookup of each block
 * @param lasts the greatest
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
record KeySegment(long id, long[] firsts, long[] lasts) {
  /** A block's id is its segment's, with its position in this many low bits. */
  private static final int POSITION_BITS = 17;

  static long idOf(long blockId) {
    return blockId >>> POSITION_BITS << POSITION_BITS;
  }

  long lastBlockId() {
    return id + firsts.length - 1;
  }

  /** Gives the id of each block that may hold one of the lookups. */
  void blocksFor(Lookups lookups, LongConsumer blockIds) {
    for (int block = 0; block < firsts.length; ) {
      int next = lookups.firstFrom(firsts[block]);
      if (next == lookups.size()) {
        return;
      }
      if (lookups.least(next) <= lasts[block]) {
        blockIds.accept(id + block++);
      } else {
        block = Lookups.firstAtLeast(lasts, block, lookups.least(next));
      }
    }
  }

  byte[] encodeBounds() {
    ByteBuffer bytes = ByteBuffer.allocate(2 * firsts.length * Long.BYTES);
    bytes.asLongBuffer().put(firsts).put(lasts);
    return bytes.array();
  }

  static KeySegment decode(long id, byte[] bounds) {
    int blocks = bounds.length / (2 * Long.BYTES);
    KeySegment segment = new KeySegment(id, new long[blocks], new long[blocks]);
    ByteBuffer.wrap(bounds).asLongBuffer().get(segment.firsts).get(segment.lasts);
    return segment;
  }
}
