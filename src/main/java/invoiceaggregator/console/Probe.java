package invoiceaggregator.console;

import invoiceaggregator.work.Threads;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * A question to the store that is never waited for long. Callers share the one under way, so a
 * store that hangs ties up one thread, however often it is asked.
 */
final class Probe<T> {
  private final Callable<T> question;
  private final Duration patience;
  private final ExecutorService thread = Threads.pool("Probing the store", 1);
  private @Nullable Future<T> underWay;

  Probe(Duration patience, Callable<T> question) {
    this.question = question;
    this.patience = patience;
  }

  /** Empty if the store failed, or did not answer in time. */
  Optional<T> ask() {
    try {
      return Optional.of(answer().get(patience.toMillis(), TimeUnit.MILLISECONDS));
    } catch (ExecutionException | TimeoutException e) {
      // The parts that need the store report its faults.
      return Optional.empty();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }

  private synchronized Future<T> answer() {
    if (underWay == null || underWay.isDone()) {
      underWay = thread.submit(question);
    }
    return underWay;
  }
}
