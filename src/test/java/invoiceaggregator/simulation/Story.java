package invoiceaggregator.simulation;

import invoiceaggregator.simulation.checker.Books;
import invoiceaggregator.simulation.checker.Books.Entry;
import invoiceaggregator.simulation.checker.Books.Fate;
import invoiceaggregator.simulation.checker.Row;
import invoiceaggregator.simulation.checker.Setup;
import invoiceaggregator.simulation.checker.Step;
import invoiceaggregator.simulation.checker.Step.Send;
import invoiceaggregator.simulation.checker.Step.Source;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Draws the steps that decide the answer: inputs and repairs. Within a round no two of them touch
 * the same invoice, so their order does not matter. The one exception is a race between copies of
 * plain rows, where either winner will do; no repair names a batch that ran such a race.
 */
final class Story {
  private final Dice dice;
  private final Rows rows;
  private final Books books;
  private final List<Source> sources = new ArrayList<>();
  // The files and requests of earlier rounds, other than those that raced.
  private final List<Send> batches = new ArrayList<>();
  private final Set<String> staged = new HashSet<>();
  // Invoices that no later row may belong to.
  private final Set<String> closed = new HashSet<>();
  private final Set<String> touched = new HashSet<>();
  private List<Step> round;
  private int named;

  Story(Dice dice, Setup setup) {
    this.dice = dice;
    this.rows = new Rows(dice);
    this.books = new Books(setup);
    sources.add(dice.pick(List.of(Source.values())));
    List.of(Source.values()).stream().filter(source -> dice.percent(40)).forEach(sources::add);
  }

  List<Step> nextRound() {
    round = new ArrayList<>();
    touched.clear();
    touched.addAll(closed);
    if (dice.percent(85)) {
      repair();
    }
    if (!batches.isEmpty() && dice.percent(25)) {
      Send earlier = dice.pick(batches);
      if (touch(earlier.rows())) {
        add(new Send(earlier.source(), name(earlier.source()), earlier.rows()));
      }
    }
    add(batch(dice.pick(sources)));
    round.stream()
        .filter(step -> step instanceof Send send && send.source() != Source.TABLE)
        .forEach(step -> batches.add((Send) step));
    if (dice.percent(15)) {
      race();
    }
    return round;
  }

  private void add(Step step) {
    round.add(step);
    books.apply(step);
  }

  /** Reserves the rows' invoices for one step of this round, if they are all free. */
  private boolean touch(List<Row> wanted) {
    return areFree(wanted) && touched.addAll(wanted.stream().map(Story::subject).toList());
  }

  private boolean areFree(List<Row> wanted) {
    return wanted.stream().map(Story::subject).noneMatch(touched::contains);
  }

  private static String subject(Row row) {
    return row.invoice().isEmpty() ? row.tag() : row.invoice();
  }

  private String name(Source source) {
    return switch (source) {
      case FILE -> "file-" + ++named + ".csv";
      case POST -> "post-" + ++named;
      case TABLE -> Send.TABLE;
    };
  }

  private Send batch(Source source) {
    List<Row> all = new ArrayList<>();
    if (dice.percent(12)) {
      return new Send(source, name(source), List.of(rows.bare(), rows.bare(), rows.bare()));
    }
    all.add(rows.plain());
    for (int more = dice.between(0, 2); more > 0; more--) {
      all.addAll(rows.invoice());
    }
    List<Entry> earlier = books.entries(entry -> !entry.row.invoice().isEmpty());
    for (int more = earlier.isEmpty() ? 0 : dice.between(1, 3); more > 0; more--) {
      Row row = dice.pick(earlier).row;
      // The table is one batch for ever, and has rules of its own for an invoice that returns.
      if ((source != Source.TABLE || !staged.contains(row.invoice())) && touch(List.of(row))) {
        all.add(dice.between(0, all.size()), rows.followUp(row));
      }
    }
    if (source == Source.TABLE) {
      all.forEach(row -> staged.add(row.invoice()));
    }
    return new Send(source, name(source), all);
  }

  private void race() {
    List<Row> copied = List.of(rows.plain(), rows.plain(), rows.plain());
    copied.forEach(row -> closed.add(row.invoice()));
    Source first = dice.pick(sources);
    Source second = first == Source.TABLE ? Source.FILE : dice.pick(sources);
    add(new Send(first, name(first), copied));
    add(
        new Send(
            second,
            name(second),
            dice.percent(50) ? copied : List.of(copied.get(2), copied.get(0))));
  }

  private void repair() {
    List<Step> repairs = new ArrayList<>();
    // The entries of a reprocessed batch have no name that a step could know beforehand.
    Set<String> names = new HashSet<>(Set.of(Send.TABLE));
    batches.forEach(batch -> names.add(batch.batch()));
    for (Entry entry : books.entries(entry -> names.contains(entry.batch))) {
      if (!books.at(entry.place()).equals(entry)) {
        continue;
      }
      if (entry.fate() == Fate.HELD) {
        repairs.add(new Step.Release(entry.place(), false));
        repairs.addAll(
            Collections.nCopies(
                isPlainCorrection(entry) ? 3 : 0, new Step.Release(entry.place(), true)));
      }
      if (Set.of(Fate.HELD, Fate.REJECTED, Fate.WAITING).contains(entry.fate())) {
        repairs.add(new Step.Dismiss(entry.place()));
      }
    }
    if (books.count(Fate.WAITING) > 0) {
      repairs.add(new Step.WorkerReturns());
    }
    if (!batches.isEmpty()) {
      Send batch = dice.pick(batches);
      if (batch.rows().stream().allMatch(this::hasOneHeirAtMost)) {
        repairs.add(new Step.Withdraw(batch.batch()));
      }
      if (batch.source() == Source.FILE && areFree(batch.rows())) {
        repairs.add(new Step.Reprocess(batch.batch()));
      }
    }
    if (!repairs.isEmpty()) {
      repair(dice.pick(repairs));
    }
  }

  private void repair(Step step) {
    List<Entry> concerned =
        books.entries(
            entry ->
                (step instanceof Step.Release release && entry.place().equals(release.held()))
                    || (step instanceof Step.Dismiss dismiss
                        && entry.place().equals(dismiss.entry()))
                    || step.equals(new Step.Withdraw(entry.batch))
                    || step.equals(new Step.Reprocess(entry.batch)));
    for (Entry entry : concerned) {
      touched.add(subject(entry.row));
      // The books do not follow what a later row would do to an heir or an uncorrected entry.
      if ((step instanceof Step.Withdraw
              || (step instanceof Step.Dismiss && entry.fate() != Fate.HELD))
          && ofInvoice(entry.row).stream()
              .anyMatch(other -> other.isResent() || other.fate() == Fate.TAKEN_BACK)) {
        closed.add(subject(entry.row));
      }
    }
    add(step);
  }

  /** Whether there is no doubt about which entry it replaces. */
  private boolean isPlainCorrection(Entry held) {
    List<Entry> others = books.otherRowsOfInvoice(held);
    return others.size() == 1
        && others.get(0).fate() == Fate.COUNTED
        && others.get(0).row.money().signum() == held.row.money().signum()
        && others.get(0).row.money().compareTo(held.row.money()) != 0
        && !held.batch.equals(Send.TABLE);
  }

  /** Whether there is no doubt about which duplicate a withdrawal of the row would leave held. */
  private boolean hasOneHeirAtMost(Row row) {
    List<Entry> alike =
        ofInvoice(row).stream().filter(other -> other.row.amount().equals(row.amount())).toList();
    return alike.size() <= 2 || alike.stream().noneMatch(Entry::isResent);
  }

  private List<Entry> ofInvoice(Row row) {
    return books.entries(entry -> subject(entry.row).equals(subject(row)));
  }
}
