package invoiceaggregator.service;

import invoiceaggregator.ingest.Intake;
import invoiceaggregator.ingest.Routing;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Standing;
import invoiceaggregator.model.State;
import invoiceaggregator.store.Calls.Ready;
import invoiceaggregator.store.Calls.Verdict;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.Tx;
import invoiceaggregator.work.Loop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;

/** Sends entries that have their result, or were released, through the intake route in slices. */
public final class ReadyEntries implements AutoCloseable {
  // Each may carry a result of the largest size.
  private static final int SLICE = 500;

  private final Store store;
  private final Intake intake;
  private final Loop loop = new Loop("Routing answered and released entries", this::step);

  public ReadyEntries(Store store, Intake intake) {
    this.store = store;
    this.intake = intake;
  }

  public void start() {
    loop.start();
  }

  public void wake() {
    loop.wake();
  }

  public boolean hasWork() {
    return !store.read(tx -> tx.calls().routable(1)).isEmpty();
  }

  private long step() {
    List<Long> ids = store.read(tx -> tx.calls().routable(SLICE));
    if (ids.isEmpty()) {
      return Loop.POLL_MILLIS;
    }
    try {
      intake.inTurn(tx -> route(tx, ids));
      return 0;
    } catch (RejectedExecutionException e) {
      // The service is stopping, which is no fault. The entries stay ready for the next start.
      return Loop.POLL_MILLIS;
    }
  }

  private List<EntryRecord> route(Tx tx, List<Long> ids) {
    Map<Long, EntryRecord> records = new HashMap<>();
    tx.entries().lock(ids).forEach(record -> records.put(record.id, record));
    Routing routing = intake.routing(tx);
    List<EntryRecord> all = new ArrayList<>();
    for (Ready ready : tx.calls().lockRoutable(ids)) {
      EntryRecord record = Objects.requireNonNull(records.get(ready.entryId()));
      all.add(record);
      if (ready.verdict() == Verdict.REFUSED) {
        record.become(State.REJECTED, "Refused by the service: " + ready.result());
        record.standing = Standing.OUTSTANDING;
      } else if (ready.verdict() == Verdict.SILENT && !ready.released()) {
        record.become(State.HELD, "No call-back came within invoices.service.callback-timeout");
      } else {
        record.result = ready.result();
        routing.addStored(record, ready.verdict() != null, ready.released());
      }
    }
    routing.run();
    tx.entries().update(all);
    tx.calls().enqueue(all.stream().filter(record -> record.state() == State.WAITING).toList());
    tx.calls()
        .park(
            all.stream()
                .filter(record -> record.state() == State.HELD)
                .map(record -> record.id)
                .toList());
    tx.calls()
        .remove(
            all.stream()
                .filter(record -> record.state() != State.HELD && record.state() != State.WAITING)
                .map(record -> record.id)
                .toList());
    routing.flushGroups(batchBeingRead(tx, all));
    return all;
  }

  /** The idle timeout must wait for the rest of a long file, as it does without a service. */
  private static long batchBeingRead(Tx tx, List<EntryRecord> records) {
    List<Long> advancing = tx.batches().advancing();
    return records.stream()
        .map(record -> Ids.batchOf(record.id))
        .filter(advancing::contains)
        .findFirst()
        .orElse(0L);
  }

  @Override
  public void close() {
    loop.close();
  }
}
