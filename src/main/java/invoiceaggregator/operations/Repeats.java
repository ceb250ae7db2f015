package invoiceaggregator.operations;

import invoiceaggregator.ingest.FileNames;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.Ids;
import invoiceaggregator.store.Events.Event;
import invoiceaggregator.store.Events.Subject;
import invoiceaggregator.store.Journeys;
import invoiceaggregator.store.PurgedAggregates;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.Tx;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Has the running service do something again: retry, redeliver and reprocess. */
public final class Repeats {
  private final Store store;
  private final Signature signature;

  public Repeats(Store store, Signature signature) {
    this.store = store;
    this.signature = signature;
  }

  /**
   * Makes deliveries and service calls that are blocked or backing off due now.
   *
   * @param id an aggregate or an entry, or null for all
   */
  public Document retry(@Nullable String id, @Nullable String sink) {
    return store.write(
        tx -> {
          boolean entry = id != null && Ids.parseEntry(id).isPresent();
          long only = id == null ? 0 : entry ? Names.entryId(id) : Names.group(tx, id).id;
          if (entry && tx.entries().byId(only).isEmpty()) {
            throw RefusedException.missing("entry", String.valueOf(id));
          }
          int deliveries = 0;
          for (String name : entry ? List.<String>of() : Names.sinks(tx, sink)) {
            deliveries +=
                retry(
                    tx,
                    tx.deliveries().queue(name).retry(only),
                    Subject.AGGREGATE,
                    "The delivery to " + name);
          }
          int calls =
              entry || (id == null && sink == null)
                  ? retry(tx, tx.calls().queue().retry(only), Subject.ENTRY, "The service call")
                  : 0;
          return new Document()
              .with(
                  "message",
                  "Deliveries to be tried again: " + deliveries + ", service calls: " + calls)
              .with("deliveries", deliveries)
              .with("calls", calls);
        });
  }

  private int retry(Tx tx, List<Long> ids, Subject subject, String what) {
    tx.events()
        .add(
            ids.stream()
                .map(
                    id ->
                        signature.event(tx, subject, id, "retry", what + " is to be tried again."))
                .toList());
    return ids.size();
  }

  /** Sends an aggregate again, with the same id and bytes, to one sink or all that have had it. */
  public Document redeliver(String id, @Nullable String sink) {
    return store.write(
        tx -> {
          Group aggregate = Names.group(tx, id);
          if (!new PurgedAggregates(tx).lockIfWhole(aggregate.id)) {
            throw new RefusedException(
                "Retention has removed details of " + id + ", so it cannot be sent as it was");
          }
          List<String> wanted = Names.sinks(tx, sink);
          Journeys journeys = new Journeys(tx);
          List<String> sinks = new ArrayList<>();
          for (Journeys.Journey delivery : journeys.deliveriesOf(aggregate.id)) {
            if (wanted.contains(delivery.lane())
                && tx.controls().sinks().contains(delivery.lane())
                && journeys.reopen(delivery)) {
              // The row was the only record of that success.
              tx.events()
                  .add(
                      List.of(
                          new Event(
                              Subject.AGGREGATE,
                              aggregate.id,
                              delivery.doneAt(),
                              "delivered",
                              null,
                              Timeline.success(delivery))));
              sinks.add(delivery.lane());
            }
          }
          if (sinks.isEmpty()) {
            throw new RefusedException(
                id
                    + (aggregate.isSealed()
                        ? " has not been delivered to "
                            + Objects.toString(sink, "a sink")
                            + " that is in use. If it is blocked, use `retry`"
                        : " is still open. `flush` seals it"));
          }
          String what = "To be sent again to " + String.join(", ", sinks) + ".";
          signature.record(tx, Subject.AGGREGATE, aggregate.id, "redeliver", what);
          return new Document()
              .with("message", what)
              .with("aggregateId", aggregate.aggregateId())
              .with("sinks", sinks);
        });
  }

  /** Reads a batch's file again with today's settings, for the rows that are not yet accepted. */
  public Document reprocess(String name, Path home) {
    return store.write(
        tx -> {
          // Batches with the same bytes are the same to read.
          Set<Long> origins = new HashSet<>();
          Batch batch =
              Names.batch(tx, name, one -> one.rereads() == 0 && origins.add(one.originId()));
          String title = Ids.batch(batch.id()) + " (" + batch.name() + ")";
          if (!batch.isFinished()) {
            throw new RefusedException(title + " has not been read to its end yet");
          }
          if (batch.path() == null) {
            throw new RefusedException(title + " has no file, or retention has removed it");
          }
          Path file = FileNames.resolve(home, batch.path());
          if (!Files.exists(file)) {
            throw new RefusedException(
                "The file of "
                    + title
                    + " is gone from "
                    + file
                    + ". Put it back, or drop a copy into the inbox");
          }
          Batch queued = tx.batches().queueAgain(batch);
          String what = title + " is to be read again as " + Ids.batch(queued.id()) + ".";
          signature.record(tx, Subject.BATCH, batch.id(), "reprocess", what);
          signature.record(tx, Subject.BATCH, queued.id(), "reprocess", what);
          return new Document().with("message", what).with("batchId", Ids.batch(queued.id()));
        });
  }
}
