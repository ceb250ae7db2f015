package invoiceaggregator.work;

import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** A thread that repeats one step until it is closed, and outlives any fault. */
public final class Loop implements AutoCloseable {
  /** How often the store is asked for work that another node or a command has added. */
  public static final long POLL_MILLIS = 1000;

  private static final long CLOSING_MILLIS = 1000;

  /** One step. */
  public interface Step {
    /** Returns how many milliseconds to wait before the next, unless woken. */
    long run() throws IOException;
  }

  private final Step step;
  private final Outage outage;
  private final Thread thread;
  private final Semaphore wakeUps = new Semaphore(0);
  private final CountDownLatch closed = new CountDownLatch(1);

  public Loop(String work, Step step) {
    this.step = step;
    this.outage = new Outage(work);
    this.thread = new Thread(this::repeat, work);
    thread.setDaemon(true);
  }

  public void start() {
    thread.start();
  }

  public void wake() {
    wakeUps.release();
  }

  private void repeat() {
    try {
      while (closed.getCount() > 0) {
        long wait = 0;
        try {
          wait = step.run();
          outage.over();
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
          if (closed.getCount() == 0 || closed.await(outage.failed(e), TimeUnit.MILLISECONDS)) {
            return;
          }
        }
        if (wakeUps.tryAcquire(wait, TimeUnit.MILLISECONDS)) {
          wakeUps.drainPermits();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Lets the current step end, but does not wait for one that hangs. */
  @Override
  public void close() {
    closed.countDown();
    wake();
    try {
      thread.join(CLOSING_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
