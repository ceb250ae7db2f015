package invoiceaggregator.app;

import invoiceaggregator.completion.Flush;
import invoiceaggregator.ingest.Progress;
import invoiceaggregator.model.Group;
import invoiceaggregator.store.Controls.Pause;
import invoiceaggregator.store.Deliveries.Counts;
import invoiceaggregator.store.StoreException;
import invoiceaggregator.work.Relay;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sees a started service through what is waiting: read, call, seal, deliver. */
public final class RunOnce {
  private static final Logger LOG = LoggerFactory.getLogger(RunOnce.class);
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final long POLL_MILLIS = 20;
  private static final int WORTH_A_PROGRESS_BAR = 5000;

  /** How the run ended. */
  public enum Outcome {
    DONE,
    NEEDS_A_PERSON,
    UNFINISHED
  }

  private final Service service;

  private RunOnce(Service service) {
    this.service = service;
  }

  public static Outcome finish(Service service) throws IOException, InterruptedException {
    return new RunOnce(service).run();
  }

  private Outcome run() throws IOException, InterruptedException {
    if (service.store.read(tx -> tx.controls().isPaused(Pause.INTAKE))) {
      LOG.warn("Intake is paused, so nothing is read; `resume` ends that");
    }
    boolean whole = read();
    whole &= call();
    Flush.all(service.store, null, (tx, aggregates) -> service.wake());
    service.wake();
    service.sinks.writeTotals();
    whole &= deliver();
    service.upkeep.purgeIfSet();
    return !whole
        ? Outcome.UNFINISHED
        : service.intake.neededAPerson() ? Outcome.NEEDS_A_PERSON : Outcome.DONE;
  }

  private boolean read() throws IOException, InterruptedException {
    Duration patience = PATIENCE.plus(service.settle().multipliedBy(5));
    // The first pass over a huge file stores nothing for a long while, and is progress all the
    // same.
    boolean drained =
        await(
            service::isDrained,
            () ->
                service.inbox.isReading() || service.staging.isReading()
                    ? System.nanoTime()
                    : received(),
            patience);
    if (!drained || service.inbox.hasFailures()) {
      LOG.warn(
          "Some input could not be read or is still being written; it is left for the next run");
      return false;
    }
    return true;
  }

  private long received() {
    return service.store.read(tx -> tx.ledger().tally().received());
  }

  private boolean call() throws InterruptedException {
    Relay<?> calls = service.calls;
    // The relay is asked twice, since routing an entry can hand it work.
    boolean ended =
        await(
            () ->
                (calls == null || !calls.hasWork())
                    && !service.readyEntries.hasWork()
                    && (calls == null || !calls.hasWork()),
            () ->
                service.store.read(tx -> tx.ledger().tally().encode().hashCode())
                    + (calls == null ? 0 : calls.finished()),
            PATIENCE);
    if (!ended || service.store.read(tx -> tx.calls().queue().count("blocked")) > 0) {
      LOG.warn("Gave up on the service; its entries stay waiting for the next run");
      return false;
    }
    return true;
  }

  private boolean deliver() throws InterruptedException {
    List<Relay<Group>> relays = service.sinks.relays();
    LongSupplier finished = () -> relays.stream().mapToLong(Relay::finished).sum();
    long pending = counts().values().stream().mapToLong(Counts::pending).sum();
    try (Progress progress =
        new Progress("Delivering", 0, finished.getAsLong() + pending, WORTH_A_PROGRESS_BAR)) {
      // The relays are asked twice, since catching up can hand them work.
      await(
          () ->
              relays.stream().noneMatch(Relay::hasWork)
                  && !service.sinks.catchUp()
                  && relays.stream().noneMatch(Relay::hasWork),
          () -> progress.reach(finished.getAsLong()),
          PATIENCE);
    }
    if (service.store.read(tx -> tx.controls().isPaused(Pause.DELIVERIES))) {
      LOG.warn("Deliveries are paused; `resume` ends that");
      return true;
    }
    boolean whole = true;
    for (Map.Entry<String, Counts> sink : counts().entrySet()) {
      Counts left = sink.getValue();
      if (left.pending() + left.blocked() > 0) {
        LOG.warn(
            "Gave up on {}: {} pending and {} blocked deliveries are kept for the next run",
            sink.getKey(),
            left.pending(),
            left.blocked());
        whole = false;
      }
    }
    return whole;
  }

  private Map<String, Counts> counts() {
    return service.store.read(tx -> tx.deliveries().counts());
  }

  /** Waits until something is done, or has made no progress for too long. */
  private static boolean await(BooleanSupplier done, LongSupplier progress, Duration patience)
      throws InterruptedException {
    long last = 0;
    long advancedAt = System.nanoTime();
    for (; System.nanoTime() - advancedAt < patience.toNanos(); Thread.sleep(POLL_MILLIS)) {
      try {
        if (done.getAsBoolean()) {
          return true;
        }
        long now = progress.getAsLong();
        advancedAt = now == last ? advancedAt : System.nanoTime();
        last = now;
      } catch (StoreException e) {
        LOG.debug("The store is down, which the parts that need it report", e);
      }
    }
    return false;
  }
}
