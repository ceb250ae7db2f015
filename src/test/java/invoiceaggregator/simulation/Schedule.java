package invoiceaggregator.simulation;

import invoiceaggregator.simulation.checker.Setup;
import invoiceaggregator.simulation.checker.Step;
import invoiceaggregator.store.Store;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/**
 * Everything that one simulated run does and suffers.
 *
 * @param httpFaults by the number of the request to the HTTP sink or the service
 */
record Schedule(long seed, Setup setup, List<Round> rounds, Map<Integer, HttpFault> httpFaults) {
  /**
   * Steps that run at the same time, and lead to the same answer in any order. The next round
   * begins once their entries are judged; sealing and delivery go on across rounds.
   *
   * @param faults by the number of the nodes' commit, counted from the round's beginning
   */
  record Round(List<Move> moves, Map<Integer, CommitFault> faults) {}

  /** The faults hit an operator's command, by the number of its commit. */
  record Move(Step step, int delayMillis, Map<Integer, CommitFault> faults) {}

  enum CommitFault {
    CRASH_BEFORE,
    CRASH_AFTER,
    ROLLED_BACK,
    ACKNOWLEDGEMENT_LOST,
    /** The node stands still with its locks, until its lease has lapsed. */
    FREEZE;

    /** Lets the commit happen or not, and tells its caller that it has failed. */
    void strike(Store.Commit commit) throws SQLException {
      if (this == CRASH_AFTER || this == ACKNOWLEDGEMENT_LOST) {
        commit.run();
      }
      throw new SQLException("Simulated: " + this);
    }
  }

  enum HttpFault {
    REQUEST_LOST,
    ANSWER_LOST,
    /** The request takes effect only after the caller has given up. */
    LATE,
    UNAVAILABLE,
    THROTTLED,
    /** Blocks the work until an operator retries it. */
    GONE
  }

  List<Step> steps() {
    return rounds.stream().flatMap(round -> round.moves.stream()).map(Move::step).toList();
  }

  boolean uses(Step.Source source) {
    return steps().stream()
        .anyMatch(step -> step instanceof Step.Send send && send.source() == source);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(setup + "\nHTTP faults " + httpFaults + "\n");
    for (Round round : rounds) {
      text.append("Round, with commit faults ").append(round.faults).append('\n');
      round.moves.forEach(move -> text.append("  ").append(move).append('\n'));
    }
    return text.toString();
  }
}
