package invoiceaggregator.simulation;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Work on other threads, whose failure fails the schedule. */
final class Tasks implements AutoCloseable {
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicInteger unfinished = new AtomicInteger();
  private volatile Throwable failure;

  interface Task {
    void run() throws Exception;
  }

  synchronized void start(int delayMillis, Task task) {
    if (threads.isShutdown()) {
      return;
    }
    unfinished.incrementAndGet();
    threads.execute(
        () -> {
          try {
            Thread.sleep(delayMillis);
            task.run();
          } catch (Exception | AssertionError e) {
            failure = e;
          } finally {
            unfinished.decrementAndGet();
          }
        });
  }

  boolean areDone() {
    boolean done = unfinished.get() == 0;
    if (failure != null) {
      throw new AssertionError(failure.toString(), failure);
    }
    return done;
  }

  @Override
  public synchronized void close() throws InterruptedException {
    threads.shutdownNow();
    threads.awaitTermination(10, TimeUnit.SECONDS);
  }
}
