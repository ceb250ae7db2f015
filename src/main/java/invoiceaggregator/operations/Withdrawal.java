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
  private static final int MOST_COPIES = 100;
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

  /** Takes back the batch, with what {@code reprocess} has read of it so far. */
  public Document withdraw(String name) {
    List<Batch> readings = store.write(tx -> begin(tx, name));
    Batch batch = readings.get(0);
    Counts counts = new Counts(0, 0, 0, 0);
    for (Batch reading : readings) {
      for (long from = 0; from < reading.stored(); from += STEP) {
        List<Long> ids =
            LongStream.range(from, Math.min(reading.stored(), from + STEP))
                .mapToObj(position -> Ids.entryId(reading.id(), position))
                .toList();
        counts = counts.plus(store.write(tx -> step(tx, reading, ids)));
      }
    }
    Counts all = counts;
    String message = store.write(tx -> finish(tx, readings, all));
    return new Document()
        .with("message", message)
        .with("batchId", Ids.batch(batch.id()))
        .with("takenBack", counts.takenBack)
        .with("reversals", counts.reversals)
        .with("held", counts.held);
  }

  /** Marks and returns the batch, followed by its later readings that go with it. */
  private List<Batch> begin(Tx tx, String name) {
    Batch batch =
        Names.batch(tx, name, one -> hasSomethingToTakeBack(tx, one) && !goesWithEarlier(tx, one));
    if (batch.kind() == Batch.Kind.REPAIR) {
      throw new RefusedException(
          Ids.batch(batch.id())
              + " holds reversals, which cannot be withdrawn. Send the entries again instead");
    }
    List<Batch> readings = new ArrayList<>(List.of(mark(tx, batch)));
    for (Batch again : new Listings(tx).rereadings(batch)) {
      // A reading that was asked for after the withdrawal is the right one, and stays.
      if (batch.withdrawnAt() == 0 || again.withdrawnAt() != 0) {
        readings.add(mark(tx, again));
      }
    }
    return readings;
  }

  private Batch mark(Tx tx, Batch batch) {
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

  private static String finish(Tx tx, List<Batch> readings, Counts counts) {
    List<Batch> left =
        new Listings(tx)
            .sameBytes(readings.get(0), MOST_COPIES).stream()
                .filter(copy -> copy.withdrawnAt() == 0 && hasSomethingToTakeBack(tx, copy))
                .toList();
    String message = message(readings, counts, left);
    for (Batch reading : readings) {
      if (!isFinished(tx, reading)) {
        tx.events().add(Subject.BATCH, reading.id(), FINISHED, message);
      }
    }
    return message;
  }

  /** Whether withdrawing an earlier reading of its file would take this one back too. */
  private static boolean goesWithEarlier(Tx tx, Batch batch) {
    return batch.rereads() != 0
        && tx.batches()
            .byId(batch.rereads())
            .filter(
                earlier ->
                    (earlier.withdrawnAt() == 0 || batch.withdrawnAt() != 0)
                        && !isFinished(tx, earlier))
            .isPresent();
  }

  private static boolean hasSomethingToTakeBack(Tx tx, Batch batch) {
    Tally tally = tx.ledger().tally(batch.id());
    return (!batch.isFinished()
            || tally.received() > tally.of(State.DUPLICATE).count()
            || !new Listings(tx).rereadings(batch).isEmpty())
        && !isFinished(tx, batch);
  }

  private static boolean isFinished(Tx tx, Batch batch) {
    return batch.withdrawnAt() != 0
        && tx.events().of(Subject.BATCH, batch.id(), MOST_EVENTS).stream()
            .anyMatch(event -> event.kind().equals(FINISHED));
  }

  private Counts step(Tx tx, Batch batch, List<Long> ids) {
    List<EntryRecord> all = tx.entries().lock(ids);
    List<EntryRecord> records =
        all.stream().filter(record -> record.isLive() || record.standing != Standing.NONE).toList();
    List<EntryRecord> live = records.stream().filter(EntryRecord::isLive).toList();
    int held = holdDuplicates(tx, batch, live);
    // What they replaced within the batch is withdrawn with them.
    int uncorrected =
        Corrections.undo(
            tx,
            all.stream().filter(record -> Ids.batchOf(record.relatedId) != batch.id()).toList(),
            signature);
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

  private static String message(List<Batch> readings, Counts counts, List<Batch> left) {
    Batch batch = readings.get(0);
    return "%s (%s) is withdrawn%s. Entries taken back: %d, of which by a reversal: %d."
            .formatted(
                Ids.batch(batch.id()),
                batch.name(),
                readings.size() == 1
                    ? ""
                    : ", with what was reprocessed as " + ids(readings.subList(1, readings.size())),
                counts.takenBack,
                counts.reversals)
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
        + (left.isEmpty()
            ? ""
            : " The same bytes also came as " + ids(left) + ", whose entries stay as they are.");
  }

  private static String ids(List<Batch> batches) {
    return batches.stream().map(batch -> Ids.batch(batch.id())).collect(Collectors.joining(", "));
  }
}
