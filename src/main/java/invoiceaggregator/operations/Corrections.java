package invoiceaggregator.operations;

import invoiceaggregator.model.DuplicateRules;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Invoice;
import invoiceaggregator.store.Relatives;
import invoiceaggregator.store.Tx;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out which entry a held one corrects. That is often not the one that it was held for. */
final class Corrections {
  private static final int MOST_ROWS = 2000;
  private static final int MOST_LISTED = 10;

  private record Question(Invoice invoice, long originId) {}

  private final Tx tx;
  // One copy of each entry, so that a correction sees what those before it have decided.
  private final Map<Long, EntryRecord> known = new HashMap<>();
  private final Map<Question, List<Long>> rows = new HashMap<>();
  private final Set<Long> replaced = new HashSet<>();

  Corrections(Tx tx, List<EntryRecord> loaded) {
    this.tx = tx;
    loaded.forEach(record -> known.put(record.id, record));
  }

  /** The entries that count or are about to, and that the held one may correct. */
  List<EntryRecord> candidates(EntryRecord held) {
    if (held.identity != null) {
      return counting(
          new Relatives(tx).withIdentity(held, held.identity, MOST_ROWS),
          other ->
              Objects.equals(held.identity, other.identity)
                  && held.invoice.scope().equals(other.invoice.scope()));
    }
    // Where one of the two has no number, no invoice says which row is meant.
    List<EntryRecord> found =
        counting(
            List.of(held.relatedId),
            other ->
                !(other.invoice.hasNumber() && held.invoice.hasNumber())
                    && other.entry.agreesWith(held.entry));
    if (found.isEmpty() && held.entry.corrects() != null) {
      Invoice predecessor = DuplicateRules.predecessorOf(held);
      found = counting(rowsOf(predecessor, held), other -> other.invoice.equals(predecessor));
    }
    if (found.isEmpty() && held.invoice.hasNumber()) {
      found =
          counting(
              rowsOf(held.invoice, held),
              other ->
                  other.invoice.equals(held.invoice)
                      && (other.entry.money().signum() < 0) == (held.entry.money().signum() < 0)
                      && (other.originId != held.originId || held.rowKey != null));
    }
    return found;
  }

  /** Chooses the entry that the held one replaces: the named one, or else the only one possible. */
  EntryRecord choose(EntryRecord held, @Nullable String named) {
    List<EntryRecord> found =
        named == null ? candidates(held) : counting(List.of(Names.entryId(named)), other -> true);
    if (found.isEmpty()) {
      throw new RefusedException(
          named != null
              ? named + " is not a counted entry, or was taken back already"
              : "No counted entry is left for it to replace. Release it without replacing, or dismiss it");
    }
    boolean unseen =
        rows.getOrDefault(new Question(held.invoice, held.originId), List.of()).size() == MOST_ROWS;
    if (named == null && (found.size() > 1 || unseen || found.get(0).id > held.id)) {
      throw new RefusedException(
          (found.size() > 1 || unseen
                  ? "It could correct any of "
                  : "The counted entry came later than it: ")
              + found.stream()
                  .limit(MOST_LISTED)
                  .map(Timeline::summary)
                  .collect(Collectors.joining(", "))
              + (found.size() > MOST_LISTED || unseen ? " and more" : "")
              + ". Name the one to take back with --replaces ID");
    }
    replaced.add(found.get(0).id);
    return found.get(0);
  }

  private List<Long> rowsOf(Invoice invoice, EntryRecord held) {
    return rows.computeIfAbsent(
        new Question(invoice, held.originId),
        unused -> new Relatives(tx).unanswered(invoice, held.originId, MOST_ROWS));
  }

  private List<EntryRecord> counting(List<Long> ids, Predicate<EntryRecord> fits) {
    tx.entries()
        .load(ids.stream().filter(id -> id != 0 && !known.containsKey(id)).toList())
        .forEach(record -> known.put(record.id, record));
    return ids.stream()
        .sorted()
        .map(known::get)
        .filter(
            other ->
                other != null
                    && other.counts()
                    && !other.reversal
                    && !replaced.contains(other.id)
                    && fits.test(other))
        .toList();
  }
}
