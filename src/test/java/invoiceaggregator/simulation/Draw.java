package invoiceaggregator.simulation;

import invoiceaggregator.simulation.Schedule.CommitFault;
import invoiceaggregator.simulation.Schedule.HttpFault;
import invoiceaggregator.simulation.Schedule.Move;
import invoiceaggregator.simulation.Schedule.Round;
import invoiceaggregator.simulation.checker.Setup;
import invoiceaggregator.simulation.checker.Setup.Sink;
import invoiceaggregator.simulation.checker.Step;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Draws a schedule from its seed: the settings, the {@link Story}, and what disturbs it. */
final class Draw {
  // Of any run of this many seeds, one is a cluster. They cost several times as much as the rest.
  private static final int CLUSTER_EVERY = 12;
  private static final List<CommitFault> PASSING =
      List.of(
          CommitFault.ROLLED_BACK,
          CommitFault.ACKNOWLEDGEMENT_LOST,
          CommitFault.ACKNOWLEDGEMENT_LOST);

  private final Dice dice;
  private final Setup setup;

  private Draw(long seed) {
    dice = new Dice(seed);
    Set<Sink> sinks = EnumSet.of(dice.percent(50) ? Sink.FILE : Sink.HTTP);
    EnumSet.allOf(Sink.class).stream().filter(sink -> dice.percent(35)).forEach(sinks::add);
    setup =
        new Setup(
            seed % CLUSTER_EVERY == 0,
            sinks,
            dice.percent(40),
            dice.percent(20),
            dice.pick(List.of(1, 2, 3, 1000)),
            Duration.ofMinutes(dice.percent(60) ? dice.pick(List.of(1, 5)) : 0),
            dice.percent(50) ? dice.between(1, 5) : 0,
            Duration.ofMinutes(dice.percent(30) ? dice.pick(List.of(2, 20)) : 0),
            dice.percent(25));
  }

  static Schedule of(long seed) {
    Draw draw = new Draw(seed);
    return new Schedule(seed, draw.setup, draw.rounds(), draw.httpFaults());
  }

  private List<Round> rounds() {
    Story story = new Story(dice, setup);
    List<Round> rounds = new ArrayList<>();
    for (int left = dice.between(3, 4); left > 0; left--) {
      List<Step> steps = new ArrayList<>(story.nextRound());
      for (int more = dice.between(0, 2); more > 0; more--) {
        steps.add(disturbance());
      }
      rounds.add(round(steps, dice.percent(25)));
    }
    if (setup.service()) {
      rounds.add(round(List.of(new Step.WorkerReturns()), false));
    }
    // Where the clock seals groups, it must seal the last ones without help.
    Step last =
        setup.sealsByTheClock() ? new Step.ClockJump(Duration.ofHours(1)) : new Step.Flush(null);
    rounds.add(round(List.of(last), dice.percent(25)));
    return rounds;
  }

  private Step disturbance() {
    return switch (dice.between(0, 11)) {
      case 0, 1, 2, 3 ->
          new Step.ClockJump(Duration.ofSeconds(dice.pick(List.of(20, 90, 400, 4000, 90_000))));
      case 4, 5 -> new Step.ClockJump(Duration.ofSeconds(-dice.pick(List.of(2, 90, 4000))));
      case 6, 7 -> new Step.Flush(dice.percent(50) ? null : dice.pick(Rows.COMPANIES));
      case 8 -> new Step.Pause(dice.percent(50));
      case 9, 10 -> new Step.Redeliver(dice.between(0, 99));
      default -> dice.percent(50) ? new Step.Restart() : new Step.Retry();
    };
  }

  private Round round(List<Step> steps, boolean crash) {
    Map<Integer, CommitFault> faults = new TreeMap<>();
    for (int more = dice.between(0, 2); more > 0; more--) {
      faults.put(commitNumber(), dice.pick(PASSING));
    }
    if (setup.cluster() && dice.percent(40)) {
      faults.put(commitNumber(), CommitFault.FREEZE);
    }
    if (crash) {
      faults.put(
          commitNumber(), dice.percent(50) ? CommitFault.CRASH_BEFORE : CommitFault.CRASH_AFTER);
    }
    List<Move> moves = new ArrayList<>();
    for (Step step : steps) {
      // Sent twice, reprocess would rightly read the bad rows twice.
      CommitFault fault =
          step instanceof Step.Reprocess ? CommitFault.ROLLED_BACK : dice.pick(PASSING);
      int commit = step instanceof Step.Withdraw ? dice.between(1, 3) : 1;
      int delay = dice.between(0, step instanceof Step.Send ? 10 : 60);
      moves.add(new Move(step, delay, dice.percent(30) ? Map.of(commit, fault) : Map.of()));
    }
    return new Round(moves, faults);
  }

  private int commitNumber() {
    return dice.between(1, dice.percent(60) ? 6 : 20);
  }

  private Map<Integer, HttpFault> httpFaults() {
    Map<Integer, HttpFault> faults = new TreeMap<>();
    int requests = setup.service() ? 24 : 6;
    for (int more = dice.between(0, 4); more > 0; more--) {
      faults.put(dice.between(1, requests), dice.pick(List.of(HttpFault.values())));
    }
    if (dice.percent(10)) {
      // An outage, long enough to make the relay probe.
      int first = dice.between(1, requests);
      for (int request = first; request < first + 8; request++) {
        faults.put(request, HttpFault.UNAVAILABLE);
      }
    }
    return faults;
  }
}
