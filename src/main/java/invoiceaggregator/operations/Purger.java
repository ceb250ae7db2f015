package invoiceaggregator.operations;

import invoiceaggregator.ingest.Folders;
import invoiceaggregator.model.Retention;
import invoiceaggregator.store.Store;
import invoiceaggregator.work.Loop;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs retention in the background: a pass at the start, and then one every so often. */
public final class Purger implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Purger.class);
  private static final long LONGEST_PAUSE = Duration.ofHours(1).toMillis();

  private final Store store;
  private final Folders folders;
  private final Retention retention;
  private final Loop loop = new Loop("Retention", this::step);
  private @Nullable Purge pass;

  public Purger(Store store, Folders folders, Retention retention) {
    this.store = store;
    this.folders = folders;
    this.retention = retention;
  }

  public void start() {
    loop.start();
  }

  public void wake() {
    loop.wake();
  }

  /** Makes a whole pass on the caller's thread. */
  public void purgeNow() throws IOException {
    log(new Purge(store, folders, retention).finish());
  }

  private long step() throws IOException {
    if (pass == null) {
      pass = new Purge(store, folders, retention);
    }
    long began = System.nanoTime();
    pass.step();
    if (!pass.isOver()) {
      // Intake and deliveries have the store for at least half of the time.
      return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began);
    }
    log(pass.result());
    pass = null;
    return Math.max(Loop.POLL_MILLIS, Math.min(LONGEST_PAUSE, retention.details().toMillis() / 10));
  }

  private static void log(Purge.Result result) {
    if (result.removedAnything()) {
      LOG.info("Retention: {}", result);
    }
  }

  @Override
  public void close() {
    loop.close();
  }
}
