package invoiceaggregator.ingest;

import invoiceaggregator.work.Node;
import java.time.Clock;

/**
 * The files that were waiting when the service started. They may hold entries for groups that went
 * quiet only because the service was down, so the idle timeout waits until they are read.
 */
final class Backlog {
  private final Node node;
  private final Clock clock;
  private long takenBy;
  private boolean over;

  Backlog(Node node, Clock clock) {
    this.node = node;
    this.clock = clock;
  }

  /** Every file of the backlog is in .taken now. */
  synchronized void allTaken() {
    if (!over && takenBy == 0) {
      takenBy = clock.millis();
      node.backlogUntil(takenBy);
    }
  }

  /** A pass over .taken has ended, which began after the last call of {@link #allTaken}. */
  synchronized void passEnded() {
    if (takenBy != 0) {
      end();
    }
  }

  synchronized void end() {
    over = true;
    node.backlogUntil(0);
  }
}
