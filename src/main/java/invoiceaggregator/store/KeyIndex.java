package invoiceaggregator.store;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Keeps entry_key in step with the entries. */
final class KeyIndex {
  private static final String ROWS = "SELECT p.a, p.b >> 32, ? + (p.b & 4294967295) FROM {pairs}";

  private final Tx tx;

  KeyIndex(Tx tx) {
    this.tx = tx;
  }

  /** The companies in {@code unnumbered} get keys for rule 4 as well. */
  void add(Collection<EntryRecord> records, Set<String> unnumbered) {
    run(
        "INSERT INTO entry_key " + ROWS,
        records,
        (record, sink) ->
            Keys.of(
                record,
                !unnumbered.isEmpty() && unnumbered.contains(record.invoice.company()),
                sink));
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
    Map<Long, KeyList> byBatch = new TreeMap<>();
    for (EntryRecord record : records) {
      KeyList list = byBatch.computeIfAbsent(Ids.batchOf(record.id), unused -> new KeyList());
      keys.accept(
          record,
          (lookup, detail) -> list.add(lookup, (long) detail << 32 | Ids.positionOf(record.id)));
    }
    byBatch.forEach(
        (batchId, list) -> {
          if (!list.isEmpty()) {
            tx.update(sql, Ids.firstOf(batchId), list.sorted());
          }
        });
  }
}
