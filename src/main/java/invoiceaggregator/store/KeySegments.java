package invoiceaggregator.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.LongStream;

/** Finds the blocks of the key index that bear on some lookups. */
final class KeySegments {
  /** Gets a block's keys, in a list that is then used for the next block. */
  interface Blocks {
    void block(long id, KeyList keys);
  }

  private final Tx tx;
  private final Map<Long, KeySegment> known;

  KeySegments(Tx tx) {
    this.tx = tx;
    this.known = tx.knownSegments();
  }

  /**
   * Reads each block that may hold one of the lookups. Where another node merges segments
   * meanwhile, a key may come twice, but none is missed.
   *
   * @param locking whether the blocks are to be changed, so that no node may merge them
   */
  void read(Lookups lookups, boolean locking, Blocks blocks) {
    Set<Long> done = new HashSet<>();
    for (boolean whole = lookups.size() == 0; !whole; ) {
      List<Long> all = tx.numbers("SELECT id FROM key_segment");
      known.keySet().retainAll(new HashSet<>(all));
      List<Long> ids = all.stream().filter(done::add).toList();
      whole = (!locking || lock(ids)) && read(ids, lookups, blocks);
      if (!whole) {
        ids.forEach(done::remove);
        requireSomeGone(ids);
      }
    }
  }

  private boolean lock(List<Long> ids) {
    String sql =
        "SELECT id FROM key_segment g WHERE id IN (SELECT k.value FROM {list}) ORDER BY id {lock}";
    return tx.numbers(sql, (Object) Tx.longs(ids)).size() == ids.size();
  }

  /** Whether all of them were still there. */
  private boolean read(List<Long> ids, Lookups lookups, Blocks blocks) {
    List<KeySegment> segments = load(ids);
    LongStream.Builder wanted = LongStream.builder();
    segments.forEach(segment -> segment.blocksFor(lookups, wanted));
    long[] blockIds = wanted.build().toArray();
    int[] found = {0};
    if (blockIds.length > 0) {
      KeyList keys = new KeyList(0);
      tx.each(
          "SELECT b.id, b.keys FROM {list} CROSS JOIN key_block b WHERE b.id = k.value",
          row -> {
            keys.size = 0;
            keys.addEncoded(keysOf(row, 2));
            blocks.block(row.getLong(1), keys);
            found[0]++;
          },
          (Object) blockIds);
    }
    return segments.size() == ids.size() && found[0] == blockIds.length;
  }

  private void requireSomeGone(List<Long> ids) {
    if (new HashSet<>(tx.numbers("SELECT id FROM key_segment")).containsAll(ids)) {
      throw missingBlocks();
    }
  }

  /** Going on without a part of the index would count its entries again. */
  static StoreException missingBlocks() {
    return new StoreException(
        new SQLException("Rows of key_block are missing; restore the store from a backup"));
  }

  /** Those of the segments that exist. */
  List<KeySegment> load(Collection<Long> ids) {
    List<KeySegment> segments = new ArrayList<>();
    List<Long> unknown = new ArrayList<>();
    for (Long id : ids) {
      KeySegment segment = known.get(id);
      if (segment == null) {
        unknown.add(id);
      } else {
        segments.add(segment);
      }
    }
    if (!unknown.isEmpty()) {
      tx.each(
          "SELECT s.id, s.bounds FROM {list} CROSS JOIN key_segment s WHERE s.id = k.value",
          row -> segments.add(remember(KeySegment.decode(row.getLong(1), row.getBytes(2)))),
          (Object) Tx.longs(unknown));
    }
    return segments;
  }

  KeySegment remember(KeySegment segment) {
    known.put(segment.id(), segment);
    return segment;
  }

  void delete(Collection<KeySegment> segments) {
    tx.batch(
        "DELETE FROM key_block WHERE id BETWEEN ? AND ?",
        segments,
        segment -> new Object[] {segment.id(), segment.lastBlockId()});
    tx.batch(
        "DELETE FROM key_segment WHERE id = ?", segments, segment -> new Object[] {segment.id()});
  }

  static byte[] keysOf(ResultSet row, int column) throws SQLException {
    // SQLite gives null for a block that has lost its last key.
    return Objects.requireNonNullElse(row.getBytes(column), new byte[0]);
  }
}
