package invoiceaggregator.simulation.checker;

import java.time.Duration;
import java.util.List;

/** Something that a sender, an operator or the machine does. */
public sealed interface Step {
  /** Where rows come from. */
  enum Source {
    FILE,
    POST,
    TABLE
  }

  /** Names an entry by its batch and its row's tag. Of equal rows, it is the last. */
  record Place(String batch, String tag) {}

  /** Every send to the table has the name {@link #TABLE}, as it is one batch. */
  record Send(Source source, String batch, List<Row> rows) implements Step {
    public static final String TABLE = "staged";
  }

  record Release(Place held, boolean replace) implements Step {}

  record Dismiss(Place entry) implements Step {}

  record Withdraw(String batch) implements Step {}

  record Reprocess(String batch) implements Step {}

  /** The service's worker sends the call-backs that it has kept, and keeps no more. */
  record WorkerReturns() implements Step {}

  /** Of one company, or of all if it is null. */
  record Flush(String company) implements Step {}

  record Retry() implements Step {}

  /** Of one of the aggregates that have arrived so far. */
  record Redeliver(int choice) implements Step {}

  /** Pauses, and resumes a moment later. */
  record Pause(boolean deliveries) implements Step {}

  record ClockJump(Duration by) implements Step {}

  /** An orderly stop and start. */
  record Restart() implements Step {}
}
