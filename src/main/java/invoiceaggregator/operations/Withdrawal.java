package invoiceaggregator.operations;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Standing;
import invoiceaggregator.model.State;
import invoiceaggregator.model.Tally;
import invoiceaggregator.store.Events.Event;
import invoiceaggregator.store.Events.Subject;
import invoiceaggregator.store.Listings;
import invoiceaggregator.store.PurgedBatches;
import invoiceaggregator.store.Relatives;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.TakeBack;
import invoiceaggregator.store.Tx;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Takes back a wrong batch, in short transactions. After a crash, asking again finishes it. */
public final class Withdrawal {
  private static final int STEP = 2000;
  private static final int MOST_EVENTS = 1000;
  private static final String FINISHED = "withdrawn";

  private record Counts(long takenBack, long reversals, long held, long uncorrected) {
    Counts plus(Counts other) {
      return new Counts(
          takenBack + other.takenBack,
          reversals + other.reversals,
          held + other.held,
          uncorrected + other.uncorrected);
    }
  }

  private final Store store;
  private final Signature signature;

  public Withdrawal(Store store, Signature signature) {
    this.store = store;
    this.signature = signature;
  }

  public Document withdraw(String name) {
    Batch batch = store.write(tx -> begin(tx, name));
    Counts counts = new Counts(0, 0, 0, 0);
    for (long from = 0; from < batch.stored(); from += STEP) {
      List<Long> ids =
          LongStream.range(from, Math.min(batch.stored(), from + STEP))
              .mapToObj(position -> Ids.entryId(batch.id(), position))
              .toList();
      counts = counts.plus(store.write(tx -> step(tx, batch, ids)));
    }
    String message = message(batch, counts);
    store.change(
        tx -> {
          if (!isFinished(tx, batch)) {
            tx.events().add(Subject.BATCH, batch.id(), FINISHED, message);
          }
        });
    return new Document()
        .with("message", message)
        .with("batchId", Ids.batch(batch.id()))
        .with("takenBack", counts.takenBack)
        .with("reversals", counts.reversals)
        .with("held", counts.held);
  }

  private Batch begin(Tx tx, String name) {
    Batch batch = Names.batch(tx, name, one -> hasSomethingToTakeBack(tx, one));
    if (batch.kind() == Batch.Kind.REPAIR) {
      throw new RefusedException(
          Ids.batch(batch.id())
              + " holds reversals, which cannot be withdrawn. Send the entries again instead");
    }
    if (batch.withdrawnAt() != 0) {
      return batch;
    }
    if (new PurgedBatches(tx).forgotten(batch.id()) > 0) {
      throw new RefusedException(
          "Retention has forgotten entries of "
              + Ids.batch(batch.id())
              + ", so it cannot be withdrawn. Send credit notes instead");
    }
    signature.record(tx, Subject.BATCH, batch.id(), "withdraw", "The batch is withdrawn.");
    // A staging table goes on after this, so only its rows so far are taken back.
    return batch.kind() == Batch.Kind.TABLE ? batch : tx.batches().withdraw(batch);
  }

  private static boolean hasSomethingToTakeBack(Tx tx, Batch batch) {
    Tally tally = new Listings(tx).tallied(batch).tally();
    return (!batch.isFinished() || tally.received() > tally.of(State.DUPLICATE).count())
        && !isFinished(tx, batch);
  }

  private static boolean isFinished(Tx tx, Batch batch) {
    return batch.withdrawnAt() != 0
        && tx.events().of(Subject.BATCH, batch.id(), MOST_EVENTS).stream()
            .anyMatch(event -> event.kind().equals(FINISHED));
  }

  private Counts step(Tx tx, Batch batch, List<Long> ids) {
    List<EntryRecord> records =
        tx.entries().lock(ids).stream()
            .filter(record -> record.isLive() || record.standing != Standing.NONE)
            .toList();
    List<EntryRecord> live = records.stream().filter(EntryRecord::isLive).toList();
    int held = holdDuplicates(tx, batch, live);
    int uncorrected = forgetCorrected(tx, batch, live);
    records.forEach(record -> record.standing = Standing.NONE);
    int reversals =
        new TakeBack(tx).apply(records, "Withdrawn with batch " + Ids.batch(batch.id())).size();
    return new Counts(live.size(), reversals, held, uncorrected);
  }

  /** A row of another batch that was dropped for a withdrawn entry would now be counted nowhere. */
  private int holdDuplicates(Tx tx, Batch batch, List<EntryRecord> live) {
    Set<Long> ids = live.stream().map(record -> record.id).collect(Collectors.toSet());
    Map<Long, Boolean> withdrawn = new HashMap<>();
    Map<Long, EntryRecord> heirs = new HashMap<>();
    List<EntryRecord> changed = new ArrayList<>();
    List<Event> events = new ArrayList<>();
    for (EntryRecord later : tx.entries().lock(new Relatives(tx).later(ids, Integer.MAX_VALUE))) {
      if (later.state() != State.DUPLICATE
          || !ids.contains(later.relatedId)
          || later.originId == batch.originId()
          || withdrawn.computeIfAbsent(
              Ids.batchOf(later.id),
              id -> tx.batches().byId(id).orElseThrow().withdrawnAt() != 0)) {
        continue;
      }
      EntryRecord heir = heirs.putIfAbsent(later.relatedId, later);
      if (heir == null) {
        String why =
            "It was a duplicate of an entry of batch "
                + Ids.batch(batch.id())
                + ", which was withdrawn. Release it if it should count.";
        later.become(State.HELD, why);
        later.standing = Standing.OUTSTANDING;
        events.add(signature.event(tx, Subject.ENTRY, later.id, "held", why));
      } else {
        // It is next in line, should the heir's batch be withdrawn too.
        later.related = heir;
        later.answered = true;
      }
      changed.add(later);
    }
    tx.entries().update(changed);
    tx.events().add(events);
    return heirs.size();
  }

  /** An entry whose correction is withdrawn must not make a duplicate of its own return. */
  private int forgetCorrected(Tx tx, Batch batch, List<EntryRecord> live) {
    List<Long> ids =
        live.stream()
            .filter(
                record ->
                    record.counts()
                        && record.relatedId != 0
                        && Ids.batchOf(record.relatedId) != batch.id())
            .map(record -> record.relatedId)
            .toList();
    List<EntryRecord> corrected =
        tx.entries().lock(ids).stream()
            .filter(earlier -> earlier.takenBack && earlier.standing == Standing.ANSWERS)
            .toList();
    for (EntryRecord earlier : corrected) {
      earlier.standing = Standing.NONE;
      signature.record(
          tx,
          Subject.ENTRY,
          earlier.id,
          "uncorrected",
          "Its correction was withdrawn. To count it again, send it again or reprocess its batch.");
    }
    tx.entries().update(corrected);
    return corrected.size();
  }

  private static String message(Batch batch, Counts counts) {
    return "%s (%s) is withdrawn. Entries taken back: %d, of which by a reversal: %d."
            .formatted(Ids.batch(batch.id()), batch.name(), counts.takenBack, counts.reversals)
        + (counts.held == 0
            ? ""
            : " Rows of other batches that were duplicates of these, and are now held: "
                + counts.held
                + ".")
        + (counts.uncorrected == 0
            ? ""
            : " Entries that these had replaced, and that stay taken back until they are sent again: "
                + counts.uncorrected
                + ".")
        + (counts.takenBack == 0 && batch.originId() != batch.id() && batch.originId() != 0
            ? " The same bytes came first as "
                + Ids.batch(batch.originId())
                + ", which this leaves as it is."
            : "");
  }
}
