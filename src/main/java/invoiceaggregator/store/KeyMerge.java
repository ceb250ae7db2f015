package invoiceaggregator.store;

import java.util.ArrayList;
import java.util.List;

/** Merges segments of a like size, so that a lookup has few to ask. */
final class KeyMerge {
  private static final int SEGMENTS = 8;
  // Each size is up to eight times the last. A merge of larger ones would hold intake up too long.
  private static final long[] SIZES = {0, 1 << 9, 1 << 12, 1 << 15, 1 << 18, 1 << 21};
  private static final int BLOCKS_PER_READ = 32;

  private final Tx tx;

  KeyMerge(Tx tx) {
    this.tx = tx;
  }

  private record Size(long segmentId, long keys) {}

  /** Merges wherever there are enough segments of a size, unless another node is at work here. */
  void run() {
    if (due().isEmpty() || !tx.dialect.tryLock(tx, KeyIndex.LOCK)) {
      return;
    }
    for (List<Long> ids = due(); !ids.isEmpty(); ids = due()) {
      merge(new KeySegments(tx).load(ids));
    }
  }

  private List<Long> due() {
    List<Size> sizes =
        tx.list(
            "SELECT id, key_count FROM key_segment",
            row -> new Size(row.getLong(1), row.getLong(2)));
    for (int step = 1; step < SIZES.length && sizes.size() >= SEGMENTS; step++) {
      List<Long> alike = new ArrayList<>();
      for (Size size : sizes) {
        if (size.keys >= SIZES[step - 1] && size.keys < SIZES[step]) {
          alike.add(size.segmentId);
        }
      }
      if (alike.size() >= SEGMENTS) {
        return alike.subList(0, SEGMENTS);
      }
    }
    return List.of();
  }

  private void merge(List<KeySegment> segments) {
    List<Source> sources = new ArrayList<>(segments.stream().map(Source::new).toList());
    sources.removeIf(source -> !source.advance());
    SegmentWriter merged = new SegmentWriter(tx);
    while (!sources.isEmpty()) {
      moveLeast(sources, merged);
    }
    merged.finish();
    new KeySegments(tx).delete(segments);
  }

  private static void moveLeast(List<Source> sources, SegmentWriter merged) {
    Source least = sources.get(0);
    for (int i = 1; i < sources.size(); i++) {
      least = sources.get(i).lookup < least.lookup ? sources.get(i) : least;
    }
    merged.add(least.keys, least.index);
    if (!least.advance()) {
      sources.remove(least);
    }
  }

  /** Stands on a key of a segment, of which only a part is in memory. */
  private final class Source {
    private final long lastBlockId;
    private final KeyList keys = new KeyList(0);
    private long nextBlockId;
    private int index;
    private long lookup;

    Source(KeySegment segment) {
      nextBlockId = segment.id();
      lastBlockId = segment.lastBlockId();
    }

    /** Whether there is a next key. */
    boolean advance() {
      if (++index >= keys.size && !readOn()) {
        return false;
      }
      lookup = keys.lookups[index];
      return true;
    }

    private boolean readOn() {
      index = 0;
      keys.size = 0;
      for (; keys.size == 0 && nextBlockId <= lastBlockId; nextBlockId += BLOCKS_PER_READ) {
        long to = Math.min(lastBlockId, nextBlockId + BLOCKS_PER_READ - 1);
        List<byte[]> blocks =
            tx.list(
                "SELECT keys FROM key_block WHERE id BETWEEN ? AND ? ORDER BY id",
                row -> KeySegments.keysOf(row, 1),
                nextBlockId,
                to);
        if (blocks.size() != to - nextBlockId + 1) {
          throw KeySegments.missingBlocks();
        }
        blocks.forEach(keys::addEncoded);
      }
      return keys.size > 0;
    }
  }
}
