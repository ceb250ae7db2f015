package invoiceaggregator.store;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/** Keeps entry_key in step with the entries. */
final class KeyIndex {
  private static final String ROWS = "SELECT p.a, p.b >> 32, ? + (p.b & 4294967295) FROM {pairs}";

  private final Tx tx;

  KeyIndex(Tx tx) {
    this.tx = tx;
  }

  /** The companies in {@code unnumbered} get keys for rule 4 as well. */
  void add(Collection<EntryRecord> records, Set<Long> unnumbered) {
    run(
        "INSERT INTO entry_key " + ROWS,
        records,
        (record, sink) ->
            Keys.of(
                record, !unnumbered.isEmpty() && unnumbered.contains(Keys.company(record)), sink));
  }

  void addLookalikes(Collection<EntryRecord> records) {
    run("INSERT INTO entry_key " + ROWS, records, Keys::lookalikeOf);
  }

  void remove(Collection<EntryRecord> records) {
    run(
        "DELETE FROM entry_key WHERE (lookup, detail, entry_id) IN (" + ROWS + ")",
        records,
        (record, sink) -> Keys.of(record, true, sink));
  }

  private void run(
      String sql, Collection<EntryRecord> records, BiConsumer<EntryRecord, Keys.Sink> keys) {
    List<EntryRecord> all = List.copyOf(records);
    for (int next = 0; next < all.size(); ) {
      long batchId = Ids.batchOf(all.get(next).id);
      KeyList list = new KeyList(next == 0 ? all.size() : 16);
      for (; next < all.size() && Ids.batchOf(all.get(next).id) == batchId; next++) {
        long position = Ids.positionOf(all.get(next).id);
        keys.accept(
            all.get(next), (lookup, detail) -> list.add(lookup, (long) detail << 32 | position));
      }
      list.sorted().forEach(part -> tx.update(sql, Ids.firstOf(batchId), part));
    }
  }
}
