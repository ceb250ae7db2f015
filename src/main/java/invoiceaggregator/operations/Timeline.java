package invoiceaggregator.operations;

import com.fasterxml.jackson.core.JsonGenerator;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.Source;
import invoiceaggregator.model.State;
import invoiceaggregator.model.Times;
import invoiceaggregator.store.Events.Event;
import invoiceaggregator.store.Events.Subject;
import invoiceaggregator.store.Journeys;
import invoiceaggregator.store.Listings;
import invoiceaggregator.store.Relatives;
import invoiceaggregator.store.StoredTimes;
import invoiceaggregator.store.Tx;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers the steps of a trace from the rows and the events. */
public final class Timeline {
  static final int MOST_OF_A_KIND = 100;
  private static final long STILL_TO_COME = Long.MAX_VALUE;

  /**
   * One line of a trace.
   *
   * @param timed false if {@code at} only gives its place among the others
   * @param about the id of something else that can be traced
   */
  public record Step(
      long at,
      boolean timed,
      String kind,
      @Nullable String actor,
      String detail,
      @Nullable String about)
      implements Json.Writable {
    @Override
    public void write(JsonGenerator out) throws IOException {
      new Document()
          .at("at", timed ? at : 0)
          .with("kind", kind)
          .with("actor", actor)
          .with("detail", detail)
          .with("about", about)
          .write(out);
    }
  }

  private final Tx tx;
  private final List<Step> steps = new ArrayList<>();

  Timeline(Tx tx) {
    this.tx = tx;
  }

  List<Step> steps() {
    return steps.stream().sorted(Comparator.comparingLong(Step::at)).toList();
  }

  void batch(Batch batch) {
    String id = Ids.batch(batch.id());
    String how = batch.rereads() == 0 ? " arrived" : " was queued to be read again";
    if (batch.kind() != Batch.Kind.REPAIR) {
      add(
          batch.receivedAt(),
          "received",
          batch.name()
              + how
              + " as batch "
              + id
              + (batch.hash().isEmpty()
                  ? ""
                  : ": " + batch.length() + " bytes, SHA-256 " + batch.hash()),
          id);
    }
    String settings =
        new TreeMap<>(batch.reading())
            .entrySet().stream().map(String::valueOf).collect(Collectors.joining(", "));
    if (!settings.isEmpty()) {
      add(batch.receivedAt(), "settings", "Read with " + settings, null);
    }
    events(Subject.BATCH, batch.id());
    for (Batch copy : new Listings(tx).sameBytes(batch, MOST_OF_A_KIND)) {
      add(
          copy.receivedAt(),
          "same bytes",
          "Batch " + Ids.batch(copy.id()) + " (" + copy.name() + ") has the same bytes",
          Ids.batch(copy.id()));
    }
  }

  void end(Batch batch) {
    if (!batch.isFinished()) {
      add(
          STILL_TO_COME,
          "reading",
          batch.stage() == Batch.Stage.QUEUED
              ? "Waits for the running service"
              : batch.stored() + " entries are stored so far",
          null);
    } else if (batch.finishedAt() != 0) {
      String kept = batch.path() == null ? "" : " (the file went to " + batch.path() + ")";
      add(
          batch.finishedAt(),
          batch.problem() == null ? "read" : "rejected",
          Objects.requireNonNullElse(batch.problem(), "Read to its end") + kept,
          null);
    }
  }

  void namesakes(List<Batch> earlier) {
    earlier.forEach(
        batch ->
            add(
                batch.receivedAt(),
                "same name",
                "Batch " + Ids.batch(batch.id()) + " had the same name",
                Ids.batch(batch.id())));
  }

  void entry(EntryRecord record, Batch batch, @Nullable Group group) {
    StoredTimes times = new StoredTimes(tx);
    long stored = times.timeOf(record.id);
    add(
        stored,
        "stored",
        record.reversal
            ? "Made to reverse an entry that was aggregated"
            : "Stored from " + place(record, batch.name()),
        null);
    tx.entries()
        .byId(record.relatedId)
        .ifPresent(
            earlier ->
                add(stored, "earlier", "Refers to " + summary(earlier), Ids.entry(earlier.id)));
    long changed = Math.max(stored, events(Subject.ENTRY, record.id));
    for (EntryRecord later :
        tx.entries().load(new Relatives(tx).later(List.of(record.id), MOST_OF_A_KIND))) {
      boolean repeats = later.state() == State.DUPLICATE;
      add(
          times.timeOf(later.id),
          later.reversal ? "reversed" : repeats ? "duplicate" : "later",
          (later.reversal ? "Reversed by " : repeats ? "Repeated by " : "Followed by ")
              + summary(later),
          Ids.entry(later.id));
    }
    if (group != null) {
      long joined =
          Math.min(Math.max(changed, group.openedAt), Math.max(stored, group.lastEntryAt));
      steps.add(
          new Step(
              joined,
              false,
              "counted",
              null,
              "Counted in group " + group.sequence + " of its key, " + group.aggregateId(),
              group.aggregateId()));
    } else if (record.reason != null) {
      steps.add(
          new Step(
              record.takenBack ? STILL_TO_COME : changed,
              false,
              record.state().toString(),
              null,
              record.reason,
              null));
    }
    new Journeys(tx)
        .callOf(record.id)
        .filter(call -> !call.state().equals("parked"))
        .ifPresent(this::unfinished);
  }

  void opening(Group group) {
    add(group.openedAt, "opened", "The group got its first entry", null);
    tx.groups()
        .byId(group.previousId)
        .ifPresent(
            previous ->
                add(
                    previous.completedAt,
                    "previous",
                    "Its key's previous aggregate was sealed: " + previous.aggregateId(),
                    previous.aggregateId()));
  }

  void group(Group group) {
    if (!group.isSealed()) {
      add(STILL_TO_COME, "open", "The group is open, with " + size(group), null);
      return;
    }
    add(
        group.completedAt,
        "sealed",
        "Sealed by "
            + group.completedBy
            + " as aggregate "
            + group.aggregateId()
            + ", with "
            + size(group),
        group.aggregateId());
    events(Subject.AGGREGATE, group.id);
    for (Journeys.Journey delivery : new Journeys(tx).deliveriesOf(group.id)) {
      if (delivery.isDone()) {
        add(delivery.doneAt(), "delivered", success(delivery), null);
      } else {
        unfinished(delivery);
      }
    }
  }

  static String success(Journeys.Journey delivery) {
    return delivery.lane() + ": " + Objects.toString(delivery.answer(), "delivered");
  }

  private void unfinished(Journeys.Journey journey) {
    String what =
        switch (journey.state()) {
          case "blocked" -> "blocked until `retry`, after " + journey.answer();
          case "behind" -> "waits for its key's previous aggregate";
          case "running" -> "being sent";
          case "callback" ->
              "waits for the worker's call-back until " + Times.text(journey.nextTryAt());
          case "ready" -> "ready for the running service to route it";
          default -> "to be tried from " + Times.text(journey.nextTryAt());
        };
    add(
        STILL_TO_COME,
        journey.state().equals("blocked") ? "blocked" : "pending",
        journey.lane() + ": " + what,
        null);
  }

  /** Adds the subject's events, and returns the time of the last. */
  private long events(Subject subject, long id) {
    long last = 0;
    for (Event event : tx.events().of(subject, id, 10 * MOST_OF_A_KIND)) {
      steps.add(new Step(event.at(), true, event.kind(), event.actor(), event.detail(), null));
      last = Math.max(last, event.at());
    }
    return last;
  }

  private void add(long at, String kind, String detail, @Nullable String about) {
    steps.add(new Step(at, at != STILL_TO_COME, kind, null, detail, about));
  }

  private static String size(Group group) {
    return group.totals.count()
        + (group.totals.count() == 1 ? " entry (" : " entries (")
        + group.totals
        + ")";
  }

  static String words(EntryRecord record) {
    Entry entry = record.entry;
    return (entry.invoiceId() == null ? "a row" : "invoice " + entry.invoiceId())
        + (entry.companyId().isEmpty() ? "" : " of " + entry.companyId())
        + (entry.amount() == null ? "" : " (" + money(record) + ")");
  }

  /** Such as {@code E2-0 (EUR 12.30, open, december.csv line 2)}. */
  static String summary(EntryRecord record) {
    return Ids.entry(record.id)
        + " ("
        + money(record)
        + ", "
        + record.state()
        + (record.reversal || record.batchName.isEmpty()
            ? ""
            : ", " + place(record, record.batchName))
        + ")";
  }

  private static String money(EntryRecord record) {
    return record.entry.amount() == null
        ? "no amount"
        : record.entry.currency() + " " + record.entry.money().toPlainString();
  }

  private static String place(EntryRecord record, String batchName) {
    Source source = record.entry.source();
    return batchName
        + (source.part() == null ? "" : " " + source.part())
        + (source.line() == 0 ? "" : " line " + source.line());
  }
}
