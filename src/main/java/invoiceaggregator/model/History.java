package invoiceaggregator.model;

import java.util.BitSet;
import java.util.List;
import java.util.Set;

/**
 * What the store knows that bears on one slice.
 *
 * @param earlier at least every stored entry that a duplicate rule could pick
 * @param usedUp the earlier entries that already answer for a row of this batch
 * @param accepted the rows accepted from the same bytes, by ordinal less {@code firstOrdinal}
 */
public record History(
    List<EntryRecord> earlier, Set<Long> usedUp, BitSet accepted, int firstOrdinal) {

  public boolean wasAccepted(Entry entry) {
    return !accepted.isEmpty() && accepted.get(entry.ordinal() - firstOrdinal);
  }
}
