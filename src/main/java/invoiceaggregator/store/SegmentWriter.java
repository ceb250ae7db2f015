package invoiceaggregator.store;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;

/** Writes keys that come in order of lookup as a new segment. */
final class SegmentWriter {
  // A block then fills one page of either database.
  private static final int KEYS_PER_BLOCK = 400;
  private static final int BLOCKS_PER_BATCH = 128;

  private final Tx tx;
  // Random, since a counter would give a rolled-back id out again, and segments are cached by id.
  private final long id = KeySegment.idOf(ThreadLocalRandom.current().nextLong(Long.MAX_VALUE));
  private final KeyList block = new KeyList(16);
  private final List<Object[]> unwritten = new ArrayList<>();
  private final LongStream.Builder firsts = LongStream.builder();
  private final LongStream.Builder lasts = LongStream.builder();
  private int blocks;
  private long keys;

  SegmentWriter(Tx tx) {
    this.tx = tx;
  }

  void add(KeyList source, int index) {
    block.add(source, index);
    if (block.size == KEYS_PER_BLOCK) {
      endBlock();
    }
  }

  private void endBlock() {
    firsts.add(block.lookups[0]);
    lasts.add(block.lookups[block.size - 1]);
    unwritten.add(new Object[] {id + blocks++, block.encode()});
    keys += block.size;
    block.size = 0;
    if (unwritten.size() == BLOCKS_PER_BATCH) {
      writeBlocks();
    }
  }

  private void writeBlocks() {
    tx.batch("INSERT INTO key_block VALUES (?, ?)", unwritten, row -> row);
    unwritten.clear();
  }

  void finish() {
    if (block.size > 0) {
      endBlock();
    }
    writeBlocks();
    if (keys > 0) {
      KeySegment segment = new KeySegment(id, firsts.build().toArray(), lasts.build().toArray());
      tx.update("INSERT INTO key_segment VALUES (?, ?, ?)", id, keys, segment.encodeBounds());
      new KeySegments(tx).remember(segment);
    }
  }
}
