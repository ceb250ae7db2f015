package invoiceaggregator.store;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Standing;
import invoiceaggregator.model.State;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which rows of which bytes were accepted: the memory of duplicate rule 1. */
public final class Slices {
  private static final String OVERLAPPING =
      " FROM slice WHERE origin_id = ? AND end_ordinal > ? AND first_ordinal < ?";

  private final Tx tx;

  Slices(Tx tx) {
    this.tx = tx;
  }

  /** Records a slice whose entries have just been stored. A table's has an empty range. */
  public void add(Batch batch, int from, int to, List<EntryRecord> entries) {
    BitSet accepted = new BitSet();
    long firstId = Long.MAX_VALUE;
    for (EntryRecord record : entries) {
      firstId = Math.min(firstId, record.id);
      if (record.standing == Standing.ANSWERS) {
        accepted.set(record.entry.ordinal() - from);
      }
    }
    if (!entries.isEmpty()) {
      tx.update(
          "INSERT INTO slice VALUES (?, ?, ?, ?, ?, ?, ?)",
          firstId,
          entries.size(),
          batch.originId(),
          from,
          to,
          accepted.toByteArray(),
          tx.now());
    }
  }

  /** The ordinals in the range that were accepted from the same bytes, less {@code from}. */
  public BitSet accepted(Batch batch, int from, int to) {
    BitSet accepted = new BitSet();
    tx.each(
        "SELECT first_ordinal, accepted" + OVERLAPPING,
        row -> {
          int shift = row.getInt(1) - from;
          bits(row.getBytes(2)).stream()
              .filter(bit -> bit + shift >= 0)
              .forEach(bit -> accepted.set(bit + shift));
        },
        batch.originId(),
        from,
        to);
    return accepted;
  }

  /** The rows in the range that earlier readings of the same bytes rejected. */
  public List<EntryRecord> rejectedBefore(Batch batch, int from, int to) {
    List<EntryRecord> rejected = new ArrayList<>();
    for (long[] ids :
        tx.list(
            "SELECT first_entry_id, entry_count" + OVERLAPPING,
            row -> new long[] {row.getLong(1), row.getLong(1) + row.getLong(2) - 1},
            batch.originId(),
            from,
            to)) {
      if (Ids.batchOf(ids[0]) != batch.id()) {
        tx.entries().each(State.REJECTED, ids[0], ids[1], rejected::add);
      }
    }
    return rejected;
  }

  /** Keeps this in step with entries, in order of id, that began or ceased to answer for a row. */
  void update(List<EntryRecord> entries) {
    for (int next = 0; next < entries.size(); ) {
      long id = entries.get(next).id;
      Stored slice =
          tx.first(
                  "SELECT first_entry_id, entry_count, first_ordinal, accepted FROM slice g"
                      + " WHERE first_entry_id BETWEEN ? AND ? ORDER BY first_entry_id DESC LIMIT 1 {lock}",
                  row ->
                      new Stored(
                          row.getLong(1), row.getInt(2), row.getInt(3), bits(row.getBytes(4))),
                  Ids.firstOf(Ids.batchOf(id)),
                  id)
              .orElseThrow();
      do {
        EntryRecord record = entries.get(next++);
        slice.accepted.set(
            record.entry.ordinal() - slice.firstOrdinal, record.standing == Standing.ANSWERS);
      } while (next < entries.size() && entries.get(next).id < slice.firstId + slice.count);
      tx.update(
          "UPDATE slice SET accepted = ? WHERE first_entry_id = ?",
          slice.accepted.toByteArray(),
          slice.firstId);
    }
  }

  private static BitSet bits(byte @Nullable [] stored) {
    return stored == null ? new BitSet() : BitSet.valueOf(stored);
  }

  private record Stored(long firstId, int count, int firstOrdinal, BitSet accepted) {}
}
