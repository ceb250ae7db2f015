package invoiceaggregator.ingest;

import invoiceaggregator.input.Reading;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.DuplicateRules;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Faults;
import invoiceaggregator.model.History;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Standing;
import invoiceaggregator.model.State;
import invoiceaggregator.store.Controls.Pause;
import invoiceaggregator.store.Recall;
import invoiceaggregator.store.TakeBack;
import invoiceaggregator.store.Tx;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The transaction of a slice of new entries: lock, recall, route, write. */
final class SliceCommit {
  private final Intake intake;
  private final Tx tx;
  private final Slice slice;
  private final Batch batch;
  private final Reading reading;
  private final Recall recall;
  private final boolean table;
  private final Map<EntryRecord, String> withoutId = new HashMap<>();

  SliceCommit(Intake intake, Tx tx, Slice slice, Reading reading) {
    this.intake = intake;
    this.tx = tx;
    this.slice = slice;
    this.batch = slice.batch();
    this.reading = reading;
    this.recall = new Recall(tx, batch);
    this.table = batch.kind() == Batch.Kind.TABLE;
  }

  List<EntryRecord> run() {
    if (tx.controls().isPaused(Pause.INTAKE)) {
      throw new PausedException();
    }
    List<EntryRecord> entries = slice.entries();
    entries.forEach(record -> record.enter(batch));
    evaluateIds(entries);
    tx.companies().lockBeyondCompanies(table ? 0 : batch.originId(), entries);
    tx.companies().lock(entries);
    entries = table ? recall.unseen(entries) : withoutRowReadBefore(entries);
    BitSet accepted = table ? new BitSet() : tx.slices().accepted(batch, slice.from(), slice.to());
    if (batch.rereads() != 0) {
      entries =
          entries.stream()
              .filter(entry -> !accepted.get(entry.entry.ordinal() - slice.from()))
              .toList();
    }
    History history = recall.history(entries, accepted, slice.from());
    DuplicateRules rules = new DuplicateRules(batch, reading.onConflict(), history, entries);

    Routing routing = intake.routing(tx);
    Routing.Judge judge = (record, key) -> judge(rules, record, key);
    for (EntryRecord record : entries) {
      if (record.entry.problem() == null) {
        routing.addNew(record, judge);
      } else if (history.wasAccepted(record.entry)) {
        rules.judge(record);
      } else {
        record.become(State.REJECTED, record.entry.problem());
        record.standing = Standing.OUTSTANDING;
      }
    }
    routing.run();

    List<EntryRecord> replaced = new ArrayList<>(rules.replaced());
    replaced.addAll(superseded(entries));
    recall.remember(entries);
    tx.entries().update(replaced);
    tx.slices().add(batch, slice.from(), slice.to(), entries);
    tx.calls().enqueue(entries.stream().filter(record -> record.state() == State.WAITING).toList());
    routing.flushGroups(batch.id());
    if (!table) {
      long last = entries.isEmpty() ? 0 : entries.get(entries.size() - 1).id;
      tx.batches().advance(batch, slice.from(), slice.to(), last, slice.expected());
    }
    return entries;
  }

  private void evaluateIds(List<EntryRecord> entries) {
    EntryIds ids = EntryIds.of(intake.context(), reading);
    for (int i = 0; ids != null && i < entries.size(); i++) {
      EntryRecord record = entries.get(i);
      try {
        record.identity = record.entry.problem() == null ? ids.evaluate(record) : null;
      } catch (RuntimeException e) {
        withoutId.put(record, "invoices.entry.id failed: " + Faults.describe(e));
      }
    }
  }

  private void judge(DuplicateRules rules, EntryRecord record, String entryKey) {
    if (!entryKey.equals(EntryMessage.BY_THE_RULES) && !entryKey.equals(record.identity)) {
      // The route has an expression of its own, so this id could not be looked up beforehand.
      record.identity = entryKey;
      recall.withIdentity(record, entryKey).forEach(rules::remember);
    }
    rules.judge(record);
    if (!withoutId.isEmpty() && !record.hasState() && withoutId.containsKey(record)) {
      record.become(State.HELD, withoutId.get(record));
    }
  }

  /** A file that has grown is read on from its last row, which may have been cut short. */
  private List<EntryRecord> withoutRowReadBefore(List<EntryRecord> entries) {
    if (batch.firstPath() == null || slice.from() != batch.nextOrdinal() || entries.isEmpty()) {
      return entries;
    }
    for (EntryRecord before : tx.entries().lock(List.of(batch.lastEntryId()))) {
      if (before.entry.ordinal() != slice.from()) {
        break;
      }
      if (before.entry.sameColumns(entries.get(0).entry)
          && entries.get(0).entry.ordinal() == slice.from()) {
        return entries.subList(1, entries.size());
      }
      before.standing = Standing.NONE;
      new TakeBack(tx)
          .apply(
              List.of(before),
              "The file was taken while this row was being written, and the whole row replaces it");
    }
    return entries;
  }

  /** The rows that an earlier reading of these bytes rejected, and that this one stands in for. */
  private List<EntryRecord> superseded(List<EntryRecord> entries) {
    if (batch.originId() == batch.id()) {
      return List.of();
    }
    BitSet settled = new BitSet();
    for (EntryRecord record : entries) {
      if (batch.rereads() != 0 || record.state() != State.REJECTED) {
        settled.set(record.entry.ordinal() - slice.from());
      }
    }
    List<Long> ids = new ArrayList<>();
    for (EntryRecord before : tx.slices().rejectedBefore(batch, slice.from(), slice.to())) {
      int place = before.entry.ordinal() - slice.from();
      if (place >= 0 && settled.get(place)) {
        ids.add(before.id);
      }
    }
    List<EntryRecord> superseded =
        tx.entries().lock(ids).stream().filter(before -> before.state() == State.REJECTED).toList();
    for (EntryRecord before : superseded) {
      before.become(
          State.SKIPPED, "Read again as batch " + Ids.batch(batch.id()) + ". " + before.reason);
      before.standing = Standing.NONE;
    }
    return superseded;
  }
}
