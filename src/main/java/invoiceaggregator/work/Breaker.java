package invoiceaggregator.work;

import invoiceaggregator.model.Answer;
import invoiceaggregator.store.Queue.Ended;
import java.util.HashSet;
import java.util.Set;

/** Notices that a receiver is down, so that it is probed and not hit once for everything due. */
final class Breaker {
  private static final int DISTINCT_FAILURES = 5;
  private static final int LONGEST_DOUBLING = 4;

  private final Set<Long> failing = new HashSet<>();
  private int probes;
  private long nextProbeAt;

  synchronized boolean isOpen() {
    return failing.size() >= DISTINCT_FAILURES;
  }

  /** Milliseconds until a probe may go. */
  synchronized long untilProbe(long now) {
    return nextProbeAt - now;
  }

  synchronized void ended(Ended ended, boolean probe, long now) {
    Answer answer = ended.answer();
    if (!answer.isPassing()) {
      failing.clear();
      probes = 0;
      return;
    }
    // A 500 that comes again for the same item is likely about that item.
    if (!isOpen() && (answer.status() != 500 || ended.claim().attempts() == 0)) {
      failing.add(ended.claim().id());
    }
    probes = probe ? Math.min(probes + 1, LONGEST_DOUBLING) : probes;
    nextProbeAt = now + answer.backOff(probes + 1);
  }
}
