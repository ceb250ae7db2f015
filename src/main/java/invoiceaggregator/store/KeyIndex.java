package invoiceaggregator.store;

import invoiceaggregator.model.EntryRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Finds entries by their {@link Keys}. With a row for each key, a slice of random numbers would
 * rewrite every page of the database's index. So each slice adds one sorted {@link KeySegment}.
 */
final class KeyIndex {
  /** Held by the one node that may merge segments or remove keys. Adding a segment needs none. */
  static final long LOCK = -1;

  interface Visitor {
    void key(long lookup, int detail, long entryId);
  }

  private record Key(long lookup, int detail, long entryId) {}

  private final Tx tx;

  KeyIndex(Tx tx) {
    this.tx = tx;
  }

  /** Visits each key with one of these lookups, in no order, and perhaps more than once. */
  void each(Lookups lookups, Visitor visitor) {
    if (lookups.size() > 0) {
      new KeySegments(tx).read(lookups, (block, keys) -> lookups.match(keys, visitor));
    }
  }

  /** The ids of the entries that have one of these keys, in order. */
  Set<Long> find(WantedKeys wanted) {
    Set<Long> ids = new TreeSet<>();
    each(
        wanted.lookups(),
        (lookup, detail, id) -> {
          if (wanted.has(lookup, detail)) {
            ids.add(id);
          }
        });
    return ids;
  }

  /** The companies in {@code unnumbered} get keys for rule 4 as well. */
  void add(Collection<EntryRecord> records, Set<Long> unnumbered) {
    add(keysOf(records, unnumbered));
  }

  private static KeyList keysOf(Collection<EntryRecord> records, Set<Long> unnumbered) {
    KeyList keys = new KeyList(records.size());
    Visitor adding = keys::add;
    for (EntryRecord record : records) {
      Keys.of(record, !unnumbered.isEmpty() && unnumbered.contains(Keys.company(record)), adding);
    }
    return keys;
  }

  void addLookalikes(Collection<EntryRecord> records) {
    KeyList keys = new KeyList(records.size());
    records.forEach(record -> Keys.lookalikeOf(record, keys::add));
    add(keys);
  }

  void add(KeyList keys) {
    if (keys.size == 0) {
      return;
    }
    KeyList sorted = keys.sorted();
    SegmentWriter segment = new SegmentWriter(tx);
    for (int i = 0; i < sorted.size; i++) {
      segment.add(sorted, i);
    }
    segment.finish();
    new KeyMerge(tx).run();
  }

  void remove(Collection<EntryRecord> records) {
    remove(keysOf(records, tx.companies().withLookalikeKeys(records)));
  }

  void remove(KeyList keys) {
    if (keys.size == 0) {
      return;
    }
    Set<Key> leaving = new HashSet<>();
    for (int i = 0; i < keys.size; i++) {
      leaving.add(keyAt(keys, i));
    }
    tx.dialect.lock(tx, LOCK);
    Lookups lookups = Lookups.of(keys.sorted());
    Map<Long, Integer> removed = new HashMap<>();
    new KeySegments(tx)
        .read(
            lookups,
            (id, block) -> {
              Set<Key> found = new HashSet<>();
              lookups.match(
                  block, (lookup, detail, entry) -> found.add(new Key(lookup, detail, entry)));
              found.retainAll(leaving);
              if (!found.isEmpty()) {
                removed.merge(KeySegment.idOf(id), rewrite(id, block, found), Integer::sum);
              }
            });
    shrink(removed);
  }

  /** Returns how many keys the block has lost. */
  private int rewrite(long id, KeyList block, Set<Key> leaving) {
    KeyList kept = new KeyList(block.size);
    for (int i = 0; i < block.size; i++) {
      if (!leaving.contains(keyAt(block, i))) {
        kept.add(block, i);
      }
    }
    tx.update("UPDATE key_block SET keys = ? WHERE id = ?", kept.encode(), id);
    return block.size - kept.size;
  }

  private void shrink(Map<Long, Integer> removed) {
    List<Long> emptied = new ArrayList<>();
    removed.forEach(
        (segment, keys) -> {
          String sql =
              "UPDATE key_segment SET key_count = key_count - ? WHERE id = ? RETURNING key_count";
          if (tx.number(sql, keys, segment) == 0) {
            emptied.add(segment);
          }
        });
    KeySegments segments = new KeySegments(tx);
    segments.delete(segments.load(emptied));
  }

  private static Key keyAt(KeyList keys, int index) {
    return new Key(keys.lookups[index], keys.details[index], keys.entryIds[index]);
  }
}
