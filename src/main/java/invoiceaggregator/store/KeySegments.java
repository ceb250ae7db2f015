package invoiceaggregator.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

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
   */
  void read(Lookups lookups, Blocks blocks) {
    Set<Long> done = new HashSet<>();
    Set<Long> cutShort = Set.of();
    do {
      List<Long> all = tx.numbers("SELECT id FROM key_segment");
      if (all.stream().anyMatch(cutShort::contains)) {
        throw missingBlocks();
      }
      known.keySet().retainAll(new HashSet<>(all));
      cutShort = read(all.stream().filter(done::add).toList(), lookups, blocks);
    } while (!cutShort.isEmpty());
  }

  /** Returns the segments that were no longer whole. */
  private Set<Long> read(List<Long> ids, Lookups lookups, Blocks blocks) {
    Set<Long> cutShort = new HashSet<>(ids);
    Set<Long> unread = new LinkedHashSet<>();
    for (KeySegment segment : load(ids)) {
      cutShort.remove(segment.id());
      segment.blocksFor(lookups, unread::add);
    }
    if (!unread.isEmpty()) {
      KeyList keys = new KeyList(0);
      tx.each(
          "SELECT id, keys FROM key_block WHERE id {in}",
          row -> {
            long id = row.getLong(1);
            unread.remove(id);
            keys.size = 0;
            keys.addEncoded(keysOf(row, 2));
            blocks.block(id, keys);
          },
          (Object) Tx.longs(unread));
    }
    unread.forEach(block -> cutShort.add(KeySegment.idOf(block)));
    return cutShort;
  }

  /** Going on without a part of the index would count its entries again. */
  static StoreException missingBlocks() {
    return new StoreException(
        new SQLException("Rows of key_block are missing; restore the store from a backup"));
  }

  /** Those of the segments that are cached or still stored. */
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
          "SELECT id, bounds FROM key_segment WHERE id {in}",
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
