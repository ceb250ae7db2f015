package invoiceaggregator.store;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.DuplicateRules;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.History;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Standing;
import invoiceaggregator.store.Keys.Kind;
import java.util.ArrayList;
import java.util.Arrays;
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
  private static final String MATCHING =
      "SELECT e.entry_id FROM {pairs} CROSS JOIN entry_key e"
          + " WHERE e.lookup = p.a AND e.detail BETWEEN (p.b >> 32) AND (p.b & 4294967295)";

  private final Tx tx;
  private final Batch batch;
  private final Set<Long> known = new HashSet<>();
  private Set<Long> unnumbered = Set.of();

  public Recall(Tx tx, Batch batch) {
    this.tx = tx;
    this.batch = batch;
  }

  /** The rows of a staging table that have not been stored before with the same key and content. */
  public List<EntryRecord> unseen(List<EntryRecord> rows) {
    KeyList keys = new KeyList();
    for (EntryRecord row : rows) {
      keys.add(
          Keys.tableRow(batch.id(), String.valueOf(row.rowKey)), exactly(Kind.TABLE_ROW.first));
    }
    Set<String> seen =
        tx.entries().load(matching(keys)).stream()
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
    findByInvoice(recurring(rows), ids);
    findLookalikes(rows, ids);
    KeyList others = new KeyList();
    for (EntryRecord row : rows) {
      if (row.identity != null) {
        others.add(Keys.identity(row, row.identity), exactly(Kind.IDENTITY.first));
      }
      if (row.entry.corrects() != null) {
        others.add(
            Keys.invoice(DuplicateRules.predecessorOf(row)), range(Kind.POSITIVE, Kind.NEGATIVE));
      }
    }
    ids.addAll(matching(others));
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
    KeyList key = new KeyList();
    key.add(Keys.identity(row, identity), exactly(Kind.IDENTITY.first));
    return tx.entries().load(matching(key));
  }

  /** Stores the slice's entries. */
  public void remember(List<EntryRecord> slice) {
    tx.entries().insert(batch, slice, unnumbered);
  }

  /** Does beforehand, on any thread, the part of the work that needs no store. */
  public static void prepare(EntryRecord record) {
    Keys.prepare(record);
  }

  /** The rows whose invoice has another row, in the store or among them. */
  private List<EntryRecord> recurring(List<EntryRecord> rows) {
    long[] lookups = new long[rows.size()];
    int count = 0;
    for (EntryRecord row : rows) {
      if (row.numbered) {
        lookups[count++] = Keys.invoice(row);
      }
    }
    Arrays.sort(lookups, 0, count);
    Set<Long> shared = new HashSet<>();
    for (int i = 1; i < count; i++) {
      if (lookups[i] == lookups[i - 1]) {
        shared.add(lookups[i]);
      }
    }
    // Most invoices are new, and this one cheap pass is all that they cost.
    for (int from = 0; from < count; from += KeyList.PER_STATEMENT) {
      known.addAll(
          tx.numbers(
              "SELECT k.value FROM {list} WHERE EXISTS (SELECT 1 FROM entry_key e WHERE e.lookup = k.value)",
              (Object)
                  Arrays.copyOfRange(
                      lookups, from, Math.min(count, from + KeyList.PER_STATEMENT))));
    }
    shared.addAll(known);
    List<EntryRecord> recurring = new ArrayList<>();
    for (EntryRecord row : rows) {
      row.alone = !row.numbered || !shared.contains(Keys.invoice(row));
      if (!row.alone) {
        recurring.add(row);
      }
    }
    return recurring;
  }

  private void findByInvoice(List<EntryRecord> rows, Set<Long> ids) {
    KeyList agreeing = new KeyList();
    KeyList outstanding = new KeyList();
    KeyList ownDuplicates = new KeyList();
    KeyList sameSign = new KeyList();
    for (EntryRecord row : rows) {
      long lookup = Keys.invoice(row);
      if (known.contains(lookup)) {
        Kind sign = Keys.signOf(row);
        agreeing.add(lookup, exactly(sign.detail(Keys.amount(row))));
        outstanding.add(lookup, range(Kind.OUTSTANDING, Kind.OUTSTANDING));
        ownDuplicates.add(lookup, exactly(Kind.SILENT.detail(Keys.amount(row))));
        sameSign.add(lookup, range(sign, sign));
      }
    }
    ids.addAll(matching(agreeing));
    ids.addAll(matching(outstanding));
    ids.addAll(matchingInBatch(ownDuplicates, "BETWEEN"));
    for (Dialect.Pairs part : sameSign.sorted()) {
      // One row is enough for rule 6, however many the invoice has.
      ids.addAll(
          tx.numbers(
              "SELECT (SELECT e.entry_id FROM entry_key e"
                  + " WHERE e.lookup = p.a AND e.detail BETWEEN (p.b >> 32) AND (p.b & 4294967295)"
                  + " AND (SELECT b.origin_id FROM batch b WHERE b.id = (e.entry_id >> 32)) <> ? LIMIT 1) FROM {pairs}",
              batch.originId(),
              part));
    }
    ids.remove(0L);
  }

  private void findLookalikes(List<EntryRecord> rows, Set<Long> ids) {
    if (unnumbered.isEmpty()) {
      return;
    }
    KeyList keys = new KeyList();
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
        keys.add(lookup, date == 0 ? range(kind, kind) : exactly(kind.detail(date)));
        keys.add(lookup, exactly(kind.first));
      }
    }
    ids.addAll(matchingInBatch(keys, "NOT BETWEEN"));
  }

  private Set<Long> usedUp(Set<Long> ids) {
    if (ids.isEmpty()) {
      return Set.of();
    }
    return new HashSet<>(
        tx.numbers(
            "SELECT l.earlier_id FROM {list} CROSS JOIN entry_link l"
                + " WHERE l.earlier_id = k.value AND l.entry_id BETWEEN ? AND ? AND l.answered = 1",
            Tx.longs(ids),
            Ids.firstOf(batch.id()),
            Ids.lastOf(batch.id())));
  }

  private List<Long> matching(KeyList keys) {
    List<Long> ids = new ArrayList<>();
    keys.sorted().forEach(part -> ids.addAll(tx.numbers(MATCHING, part)));
    return ids;
  }

  private List<Long> matchingInBatch(KeyList keys, String between) {
    String sql = MATCHING + " AND e.entry_id " + between + " ? AND ?";
    List<Long> ids = new ArrayList<>();
    keys.sorted()
        .forEach(
            part ->
                ids.addAll(tx.numbers(sql, part, Ids.firstOf(batch.id()), Ids.lastOf(batch.id()))));
    return ids;
  }

  private static long exactly(int detail) {
    return (long) detail << 32 | detail;
  }

  private static long range(Kind from, Kind to) {
    return (long) from.first << 32 | (to.first + Keys.ANY_DETAIL);
  }
}
