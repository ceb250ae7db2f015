package invoiceaggregator.store;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.store.Keys.Kind;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds, in one pass over the key index, the stored rows that bear on a slice's invoices. */
final class InvoiceRecall {
  private record Sign(long lookup, Kind kind) {}

  private final Tx tx;
  private final Batch batch;
  private final List<EntryRecord> rows;
  // In place of an entry's id, these have its position among the rows.
  private final KeyList invoices;
  private final Lookups lookups;
  private final Set<Long> known = new HashSet<>();
  private final WantedKeys wanted = new WantedKeys();
  private final Set<Sign> signs = new HashSet<>();
  private final Map<Sign, Long> firstOfSign = new HashMap<>();
  private @Nullable Set<Long> sameBytes;

  InvoiceRecall(Tx tx, Batch batch, List<EntryRecord> rows) {
    this.tx = tx;
    this.batch = batch;
    this.rows = rows;
    KeyList keys = new KeyList(rows.size());
    for (int i = 0; i < rows.size(); i++) {
      EntryRecord row = rows.get(i);
      row.alone = true;
      if (row.numbered) {
        keys.add(Keys.invoice(row), 0, i);
      }
    }
    invoices = keys.sorted();
    lookups = Lookups.of(invoices);
  }

  /** Adds their ids, and tells each row whether it is alone in its invoice. */
  void find(Set<Long> ids) {
    markRepeated();
    new KeyIndex(tx).each(lookups, (lookup, detail, id) -> consider(lookup, detail, id, ids));
    ids.addAll(firstOfSign.values());
  }

  private void markRepeated() {
    for (int i = 1; i < invoices.size; i++) {
      if (invoices.lookups[i] == invoices.lookups[i - 1]) {
        row(i - 1).alone = false;
        row(i).alone = false;
      }
    }
  }

  private void consider(long lookup, int detail, long id, Set<Long> ids) {
    // Most invoices are new, so what a row needs is worked out only once its invoice is found.
    if (known.add(lookup)) {
      want(lookup);
    }
    Kind kind = Kind.of(detail);
    if (wanted.has(lookup, detail) && (kind != Kind.SILENT || Ids.batchOf(id) == batch.id())) {
      ids.add(id);
    }
    // One row is enough for rule 6, however many the invoice has.
    Sign sign = new Sign(lookup, kind);
    if (signs.contains(sign) && !hasSameBytes(id)) {
      firstOfSign.merge(sign, id, Math::min);
    }
  }

  /** Wants the rows that may agree, those that are outstanding, and this batch's duplicates. */
  private void want(long lookup) {
    wanted.addAll(lookup, Kind.OUTSTANDING);
    for (int i = lookups.firstFrom(lookup);
        i < invoices.size && invoices.lookups[i] == lookup;
        i++) {
      EntryRecord row = row(i);
      row.alone = false;
      long amount = Keys.amount(row);
      wanted.add(lookup, Keys.signOf(row).detail(amount)).add(lookup, Kind.SILENT.detail(amount));
      signs.add(new Sign(lookup, Keys.signOf(row)));
    }
  }

  private boolean hasSameBytes(long entryId) {
    if (sameBytes == null) {
      sameBytes = new HashSet<>(tx.batches().withBytesOf(batch));
    }
    return sameBytes.contains(Ids.batchOf(entryId));
  }

  private EntryRecord row(int index) {
    return rows.get((int) invoices.entryIds[index]);
  }
}
