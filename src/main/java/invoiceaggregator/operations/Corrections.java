package invoiceaggregator.operations;

import invoiceaggregator.model.DuplicateRules;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Standing;
import invoiceaggregator.model.State;
import invoiceaggregator.store.Events.Subject;
import invoiceaggregator.store.Journeys;
import invoiceaggregator.store.Relatives;
import invoiceaggregator.store.Relatives.Question;
import invoiceaggregator.store.Tx;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out which entry a held one corrects. That is often not the one that it was held for. */
final class Corrections {
  /** The reason that an entry is taken back with. */
  static final String REPLACED = "Replaced by a correction";

  private static final int MOST_ROWS = 2000;
  private static final int MOST_LISTED = 10;

  private final Tx tx;
  // One copy of each entry, so that a correction sees what those before it have decided.
  private final Map<Long, EntryRecord> known = new HashMap<>();
  private final Map<Question, List<Long>> rows;
  private final Set<Long> replaced = new HashSet<>();

  /**
   * Searches the index for all the held entries at once. What the caller has {@code loaded} is not
   * read again.
   */
  Corrections(Tx tx, List<EntryRecord> held, List<EntryRecord> loaded) {
    this.tx = tx;
    loaded.forEach(record -> known.put(record.id, record));
    held.forEach(record -> known.put(record.id, record));
    Set<Question> questions = new HashSet<>();
    List<Long> ids = new ArrayList<>();
    for (EntryRecord record : held) {
      ids.add(record.relatedId);
      if (record.identity == null && record.numbered) {
        questions.add(ownInvoice(record));
      }
      if (record.identity == null && record.entry.corrects() != null) {
        questions.add(predecessor(record));
      }
    }
    rows = new Relatives(tx).unanswered(List.copyOf(questions), MOST_ROWS);
    rows.values().forEach(ids::addAll);
    load(ids);
  }

  /** The entries that count or are about to, and that the held one may correct. */
  List<EntryRecord> candidates(EntryRecord held) {
    if (held.identity != null) {
      return counting(
          new Relatives(tx).withIdentity(held, held.identity, MOST_ROWS), held::hasIdentityOf);
    }
    // Where one of the two has no number, no invoice says which row is meant.
    List<EntryRecord> found =
        counting(
            List.of(held.relatedId),
            other -> !(other.numbered && held.numbered) && other.entry.agreesWith(held.entry));
    if (found.isEmpty() && held.entry.corrects() != null) {
      Question predecessor = predecessor(held);
      found =
          counting(
              withSuccessors(rowsOf(predecessor)),
              other ->
                  other.invoice().equals(predecessor.invoice())
                      || (other.entry.corrects() != null && sameCompany(other, held)));
    }
    if (found.isEmpty() && held.numbered) {
      found =
          counting(
              rowsOf(ownInvoice(held)),
              other ->
                  other.invoice().equals(held.invoice())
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
    // A slip in the id must not take back a stranger's invoice.
    if (named != null
        && !sameCompany(found.get(0), held)
        && !candidates(held).contains(found.get(0))) {
      throw new RefusedException(
          named + " is " + Timeline.words(found.get(0)) + ", which is another company or scope");
    }
    boolean unseen = rowsOf(ownInvoice(held)).size() == MOST_ROWS;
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

  /**
   * Lets the entries be sent again that were replaced by ones which are about to be skipped or
   * taken back.
   *
   * @return how many there were
   */
  static int undo(Tx tx, List<EntryRecord> leaving, Signature signature) {
    List<EntryRecord> corrected =
        tx
            .entries()
            .lock(
                leaving.stream()
                    .filter(record -> mayHaveReplaced(tx, record))
                    .map(record -> record.relatedId)
                    .toList())
            .stream()
            .filter(earlier -> earlier.takenBack && earlier.standing == Standing.ANSWERS)
            .toList();
    for (EntryRecord earlier : corrected) {
      earlier.standing = Standing.NONE;
      signature.record(
          tx,
          Subject.ENTRY,
          earlier.id,
          "uncorrected",
          "Its correction no longer counts. To count it again, send it again or reprocess its batch.");
    }
    tx.entries().update(corrected);
    return corrected.size();
  }

  /**
   * A released correction may since have been refused, left unanswered, or corrected in its turn.
   */
  private static boolean mayHaveReplaced(Tx tx, EntryRecord record) {
    return record.relatedId != 0
        && (record.counts()
            || record.state() == State.REJECTED
            || REPLACED.equals(record.reason)
            || (record.state() == State.HELD && new Journeys(tx).callOf(record.id).isPresent()));
  }

  private static Question ownInvoice(EntryRecord held) {
    return new Question(held.invoice(), held.originId);
  }

  /** It is named outright, so it is meant even if the held entry's batch repeats it. */
  private static Question predecessor(EntryRecord held) {
    return new Question(DuplicateRules.predecessorOf(held), 0);
  }

  private static boolean sameCompany(EntryRecord one, EntryRecord other) {
    return one.invoice().company().equals(other.invoice().company())
        && one.invoice().scope().equals(other.invoice().scope());
  }

  private List<Long> rowsOf(Question question) {
    return rows.getOrDefault(question, List.of());
  }

  /** A second corrected invoice may name the original, though the first now stands in its place. */
  private Set<Long> withSuccessors(List<Long> ids) {
    Set<Long> all = new HashSet<>();
    for (List<Long> next = ids; all.addAll(next); ) {
      load(next);
      List<Long> gone =
          next.stream()
              .map(known::get)
              .filter(other -> other != null && (other.takenBack || replaced.contains(other.id)))
              .map(other -> other.id)
              .toList();
      next = gone.isEmpty() ? gone : new Relatives(tx).later(gone, MOST_ROWS);
    }
    return all;
  }

  private void load(Collection<Long> ids) {
    tx.entries()
        .load(ids.stream().filter(id -> id != 0 && !known.containsKey(id)).toList())
        .forEach(record -> known.put(record.id, record));
  }

  private List<EntryRecord> counting(Collection<Long> ids, Predicate<EntryRecord> fits) {
    load(ids);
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
