package invoiceaggregator.work;

import invoiceaggregator.model.Faults;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reports a fault that lasts: when it begins, once a minute, and when it is over. */
public final class Outage {
  private static final Logger LOG = LoggerFactory.getLogger(Outage.class);
  private static final long REMINDER = TimeUnit.MINUTES.toNanos(1);
  private static final long LONGEST_WAIT = 4000;

  private final String work;
  private int failures;
  private long reportedAt;

  /** The work is the subject of a sentence, such as "Sealing". */
  public Outage(String work) {
    this.work = work;
  }

  /** Returns how many milliseconds to wait before the next try. */
  public synchronized long failed(Throwable fault) {
    if (failures++ == 0 || System.nanoTime() - reportedAt > REMINDER) {
      reportedAt = System.nanoTime();
      if (Faults.isExpected(fault)) {
        LOG.warn("{} failed and will be tried again: {}", work, Faults.describe(fault));
      } else {
        LOG.error("{} failed and will be tried again", work, fault);
      }
    }
    return Math.min(LONGEST_WAIT, 25L << Math.min(failures, 16));
  }

  public synchronized void over() {
    if (failures > 0) {
      LOG.info("{} works again", work);
      failures = 0;
    }
  }
}
