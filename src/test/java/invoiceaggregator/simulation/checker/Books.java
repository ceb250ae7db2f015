package invoiceaggregator.simulation.checker;

import invoiceaggregator.simulation.checker.Row.Handling;
import invoiceaggregator.simulation.checker.Step.Place;
import invoiceaggregator.simulation.checker.Step.Send;
import invoiceaggregator.simulation.checker.Step.Source;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The right answer: what becomes of every row if the steps happen one after another and nothing
 * fails. It follows the manual's duplicate rules, apart from rule 4, which no schedule meets.
 */
public final class Books {
  /** What has become of an entry. */
  public enum Fate {
    DUPLICATE,
    REJECTED,
    HELD,
    SKIPPED,
    WAITING,
    COUNTED,
    /** Either skipped, or aggregated and reversed. Which of the two is a matter of timing. */
    TAKEN_BACK
  }

  /** A row as one batch brought it. */
  public static final class Entry {
    public final String batch;
    public final Row row;
    private final Object bytes;
    private final int position;
    private Fate fate;
    private boolean answers;
    private Entry duplicateOf;
    private final Set<String> answeredIn = new HashSet<>();

    private Entry(String batch, Object bytes, int position, Row row) {
      this.batch = batch;
      this.bytes = bytes;
      this.position = position;
      this.row = row;
    }

    public Fate fate() {
      return fate;
    }

    /** Whether it is a duplicate by agreeing with another batch's row, and not by its bytes. */
    public boolean isResent() {
      return fate == Fate.DUPLICATE && duplicateOf != null;
    }

    public Place place() {
      return new Place(batch, row.tag());
    }
  }

  private final boolean service;
  private final List<Entry> entries = new ArrayList<>();
  private final Map<String, Send> sent = new HashMap<>();
  private final Set<String> rejectedOnce = new HashSet<>();
  private final Set<String> withdrawn = new HashSet<>();
  private boolean workerAway = true;

  public Books(Setup setup) {
    this.service = setup.service();
  }

  public List<Entry> entries(Predicate<Entry> wanted) {
    return entries.stream().filter(wanted).toList();
  }

  public int count(Fate fate) {
    return entries(entry -> entry.fate == fate).size();
  }

  /** Steps other than these must not change the answer. */
  public void apply(Step step) {
    if (step instanceof Send send) {
      sent.put(send.batch(), send);
      read(send, send.batch(), false);
    } else if (step instanceof Step.Reprocess again) {
      read(sent.get(again.batch()), again.batch() + " again at " + entries.size(), true);
    } else if (step instanceof Step.Release release) {
      Entry held = at(release.held());
      if (release.replace()) {
        otherRowsOfInvoice(held).forEach(corrected -> corrected.fate = Fate.TAKEN_BACK);
      }
      held.answers = true;
      admit(held);
    } else if (step instanceof Step.Dismiss dismiss) {
      at(dismiss.entry()).fate = Fate.SKIPPED;
    } else if (step instanceof Step.Withdraw withdraw) {
      // The first withdrawal also takes back what has been reprocessed until then.
      boolean first = withdrawn.add(withdraw.batch());
      List<Entry> wrong =
          entries(
              entry ->
                  entry.batch.equals(withdraw.batch())
                      || (first && entry.batch.startsWith(withdraw.batch() + " again at ")));
      wrong.forEach(entry -> withdrawn.add(entry.batch));
      wrong.forEach(this::withdraw);
    } else if (step instanceof Step.WorkerReturns) {
      workerAway = false;
      entries(entry -> entry.fate == Fate.WAITING).forEach(entry -> entry.fate = Fate.COUNTED);
    }
  }

  /** The rows that a held one might correct. */
  public List<Entry> otherRowsOfInvoice(Entry held) {
    return entries(
        other -> !other.equals(held) && other.fate != Fate.DUPLICATE && sameInvoice(other, held));
  }

  public Entry at(Place place) {
    List<Entry> equal = entries(entry -> entry.place().equals(place));
    return equal.get(equal.size() - 1);
  }

  private void withdraw(Entry entry) {
    if (entry.fate != Fate.SKIPPED && entry.fate != Fate.TAKEN_BACK) {
      // A row that was dropped in its favour would now count nowhere, so a person must decide.
      entries(
              other ->
                  other.isResent()
                      && entry.equals(other.duplicateOf)
                      && !withdrawn.contains(other.batch))
          .forEach(orphan -> orphan.fate = Fate.HELD);
    }
    entry.answers = false;
    entry.fate =
        switch (entry.fate) {
          case COUNTED, TAKEN_BACK -> Fate.TAKEN_BACK;
          case DUPLICATE -> Fate.DUPLICATE;
          default -> Fate.SKIPPED;
        };
  }

  private void read(Send send, String batch, boolean again) {
    boolean table = send.source() == Source.TABLE;
    Object bytes = table ? Source.TABLE : List.of(send.source(), send.rows());
    for (int i = 0; i < send.rows().size(); i++) {
      Entry entry = new Entry(batch, bytes, table ? entries.size() : i, send.rows().get(i));
      List<Entry> readings =
          entries(other -> other.bytes.equals(bytes) && other.position == entry.position);
      boolean accepted = readings.stream().anyMatch(other -> other.answers);
      if (accepted && again) {
        continue;
      }
      if (accepted) {
        entry.fate = Fate.DUPLICATE;
      } else if (entry.row.isReadable()) {
        judge(entry);
      } else {
        entry.fate = Fate.REJECTED;
      }
      if (again || entry.row.isReadable()) {
        skipRejected(readings);
      }
      entries.add(entry);
    }
  }

  private void judge(Entry entry) {
    List<Entry> invoice = entries(other -> sameInvoice(other, entry));
    List<Entry> elsewhere =
        invoice.stream().filter(other -> !other.bytes.equals(entry.bytes)).toList();
    for (Entry other : elsewhere) {
      if (other.answers
          && other.row.money().compareTo(entry.row.money()) == 0
          && other.answeredIn.add(entry.batch)) {
        entry.fate = Fate.DUPLICATE;
        entry.duplicateOf = other;
        return;
      }
    }
    entry.answers = true;
    boolean twin =
        invoice.stream()
            .anyMatch(
                other ->
                    other.bytes.equals(entry.bytes)
                        && other.row.equals(entry.row)
                        && (other.answers || other.batch.equals(entry.batch)));
    boolean correction =
        elsewhere.stream()
            .anyMatch(
                other -> other.answers && other.row.money().signum() == entry.row.money().signum());
    if (!twin && (skipRejected(elsewhere) || !correction)) {
      admit(entry);
    } else {
      entry.fate = Fate.HELD;
    }
  }

  /** Returns whether there were any. */
  private static boolean skipRejected(List<Entry> replaced) {
    List<Entry> rejected = replaced.stream().filter(entry -> entry.fate == Fate.REJECTED).toList();
    rejected.forEach(entry -> entry.fate = Fate.SKIPPED);
    return !rejected.isEmpty();
  }

  private void admit(Entry entry) {
    Handling handling = service ? entry.row.handling() : Handling.NO_RESULT;
    if (handling.rejectsOnce() && rejectedOnce.add(entry.row.tag())) {
      entry.fate = Fate.REJECTED;
      entry.answers = false;
    } else {
      entry.fate = handling == Handling.LATE_CALL_BACK && workerAway ? Fate.WAITING : Fate.COUNTED;
    }
  }

  private static boolean sameInvoice(Entry one, Entry other) {
    return !one.row.invoice().isEmpty()
        && one.row.invoice().equals(other.row.invoice())
        && one.row.company().equals(other.row.company());
  }
}
