package invoiceaggregator.ingest;

import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.spi.PollingConsumerPollStrategy;

/**
 * Lets a second consumer read small files while the first has long been busy with large ones.
 * Otherwise files keep their order, which decides which of two conflicting rows is held.
 */
final class Overtaking implements PollingConsumerPollStrategy {
  private static final long PATIENCE = TimeUnit.SECONDS.toNanos(1);
  private static final long LARGE = 1 << 20;
  private static final int TIMES_SMALLER = 10;

  private final BooleanSupplier takeFiles;
  private volatile long size;
  private volatile long since;

  Overtaking(BooleanSupplier takeFiles) {
    this.takeFiles = takeFiles;
  }

  void passBegan() {
    since = System.nanoTime();
  }

  /** The size of the file that the first consumer is reading, or zero. */
  void reading(long bytes) {
    size = bytes;
  }

  boolean isReading() {
    return size >= LARGE;
  }

  boolean admits(long bytes) {
    return size >= LARGE && bytes * TIMES_SMALLER <= size && System.nanoTime() - since > PATIENCE;
  }

  @Override
  public boolean begin(Consumer consumer, Endpoint endpoint) {
    return admits(0) && takeFiles.getAsBoolean();
  }

  @Override
  public void commit(Consumer consumer, Endpoint endpoint, int polled) {}

  @Override
  public boolean rollback(Consumer consumer, Endpoint endpoint, int retries, Exception cause) {
    return false;
  }
}
