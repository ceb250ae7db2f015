package invoiceaggregator.work;

import invoiceaggregator.store.Queue.Ended;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sums a lane's attempts up in a line every few seconds, and less often while they only fail. */
final class LaneLog {
  private static final Logger LOG = LoggerFactory.getLogger(LaneLog.class);
  private static final long WHEN_WORKING = TimeUnit.SECONDS.toNanos(2);
  private static final long WHEN_FAILING = TimeUnit.SECONDS.toNanos(30);

  private final String title;
  private long done;
  private long failed;
  private long blocked;
  private String failure = "";
  private boolean failing;
  private long loggedAt = System.nanoTime();

  LaneLog(String title) {
    this.title = title;
  }

  synchronized void add(List<Ended> finals, List<Ended> failures) {
    done += finals.size();
    failed += failures.size();
    for (Ended ended : failures) {
      blocked += ended.blocks() ? 1 : 0;
      failure = ended.answer().text();
    }
  }

  synchronized void logIfDue() {
    long pause = done > 0 || blocked > 0 ? WHEN_WORKING : failing ? WHEN_FAILING : 0;
    if (System.nanoTime() - loggedAt >= pause) {
      log();
    }
  }

  synchronized void log() {
    if (done + failed == 0) {
      return;
    }
    if (failed == 0) {
      LOG.info("{}: {} done", title, done);
    } else {
      String next = blocked == 0 ? "they will be tried again" : blocked + " blocked until `retry`";
      LOG.warn("{}: {} done, {} failed ({}). Last answer: {}", title, done, failed, next, failure);
    }
    failing = failed > 0;
    done = 0;
    failed = 0;
    blocked = 0;
    loggedAt = System.nanoTime();
  }
}
