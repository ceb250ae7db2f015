package invoiceaggregator.store;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.DuplicateRules;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.History;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Standing;
import invoiceaggregator.store.Keys.Kind;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The idempotent repository's JDBC side. It finds, in a few set-based queries, the stored entries
 * that the duplicate rules may need for a slice, and afterwards remembers the slice.
 */
public final class Recall {
  private final Tx tx;
  private final Batch batch;
  private final KeyIndex index;
  private Set<Long> unnumbered = Set.of();

  public Recall(Tx tx, Batch batch) {
    this.tx = tx;
    this.batch = batch;
    this.index = new KeyIndex(tx);
  }

  /** The rows of a staging table that have not been stored before with the same key and content. */
  public List<EntryRecord> unseen(List<EntryRecord> rows) {
    WantedKeys keys = new WantedKeys();
    for (EntryRecord row : rows) {
      keys.add(Keys.tableRow(batch.id(), String.valueOf(row.rowKey)), Kind.TABLE_ROW.first);
    }
    Set<String> seen =
        tx.entries().load(index.find(keys)).stream()
            .filter(earlier -> Ids.batchOf(earlier.id) == batch.id())
            // After `withdraw`, a row that is made new again is meant to be read again.
            .filter(earlier -> !earlier.takenBack || earlier.standing != Standing.NONE)
            .map(earlier -> String.valueOf(earlier.rowKey))
            .collect(Collectors.toCollection(HashSet::new));
    return rows.stream().filter(row -> seen.add(String.valueOf(row.rowKey))).toList();
  }

  /** What bears on these entries, given which of them were accepted from the same bytes. */
  public History history(List<EntryRecord> slice, BitSet accepted, int firstOrdinal) {
    unnumbered = tx.companies().unnumbered(slice);
    History bytes = new History(List.of(), Set.of(), accepted, firstOrdinal);
    List<EntryRecord> rows =
        slice.stream()
            .filter(row -> row.entry.problem() == null && !bytes.wasAccepted(row.entry))
            .toList();
    Set<Long> ids = new HashSet<>();
    new InvoiceRecall(tx, batch, rows).find(ids);
    findLookalikes(rows, ids);
    WantedKeys others = new WantedKeys();
    for (EntryRecord row : rows) {
      if (row.identity != null) {
        others.add(Keys.identity(row, row.identity), Kind.IDENTITY.first);
      }
      if (row.entry.corrects() != null) {
        long predecessor = Keys.invoice(DuplicateRules.predecessorOf(row));
        others.addAll(predecessor, Kind.POSITIVE).addAll(predecessor, Kind.NEGATIVE);
      }
    }
    ids.addAll(index.find(others));
    List<EntryRecord> earlier = new ArrayList<>(ids.size());
    tx.entries()
        .load(
            ids, record -> earlier.add(isOnlyCompared(record) ? record.withoutDetails() : record));
    return new History(earlier, usedUp(ids), accepted, firstOrdinal);
  }

  /** Earlier rows may be far wider than the slice's own, and the heap is only sized for those. */
  private boolean isOnlyCompared(EntryRecord earlier) {
    return earlier.standing == Standing.ANSWERS && earlier.originId != batch.originId();
  }

  /** The entries with an id that a route's own expression gave, which could not be foreseen. */
  public List<EntryRecord> withIdentity(EntryRecord row, String identity) {
    return tx.entries().load(new Relatives(tx).withIdentity(row, identity, Integer.MAX_VALUE));
  }

  /** Stores the slice's entries. */
  public void remember(List<EntryRecord> slice) {
    tx.entries().insert(batch, slice, unnumbered);
  }

  /** Does beforehand, on any thread, the part of the work that needs no store. */
  public static void prepare(EntryRecord record) {
    Keys.prepare(record);
  }

  private void findLookalikes(List<EntryRecord> rows, Set<Long> ids) {
    if (unnumbered.isEmpty()) {
      return;
    }
    WantedKeys keys = new WantedKeys();
    for (EntryRecord row : rows) {
      if (row.entry.invoiceDate() == null || !unnumbered.contains(Keys.company(row))) {
        continue;
      }
      long lookup = Keys.lookalike(row);
      long date = Keys.date(row);
      for (Kind kind :
          row.numbered
              ? List.of(Kind.UNNUMBERED_LOOKALIKE)
              : List.of(Kind.UNNUMBERED_LOOKALIKE, Kind.NUMBERED_LOOKALIKE)) {
        // An ambiguous date, whose hash is zero, differs from none.
        if (date == 0) {
          keys.addAll(lookup, kind);
        } else {
          keys.add(lookup, kind.detail(date)).add(lookup, kind.first);
        }
      }
    }
    index.each(
        keys.lookups(),
        (lookup, detail, id) -> {
          if (Ids.batchOf(id) != batch.id() && keys.has(lookup, detail)) {
            ids.add(id);
          }
        });
  }

  private Set<Long> usedUp(Set<Long> ids) {
    if (ids.isEmpty()) {
      return Set.of();
    }
    return new HashSet<>(
        tx.numbers(
            "SELECT earlier_id FROM entry_link WHERE earlier_id {in} AND entry_id BETWEEN ? AND ? AND answered = 1",
            Tx.longs(ids),
            Ids.firstOf(batch.id()),
            Ids.lastOf(batch.id())));
  }
}
