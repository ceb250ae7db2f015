package invoiceaggregator.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import invoiceaggregator.app.Launch;
import invoiceaggregator.app.Settings;
import invoiceaggregator.model.State;
import invoiceaggregator.operations.Reconciliation;
import invoiceaggregator.operations.Status;
import invoiceaggregator.simulation.Schedule.Move;
import invoiceaggregator.simulation.Schedule.Round;
import invoiceaggregator.simulation.checker.Books;
import invoiceaggregator.simulation.checker.Outcome;
import invoiceaggregator.simulation.checker.Setup;
import invoiceaggregator.simulation.checker.Setup.Sink;
import invoiceaggregator.simulation.checker.Step;
import invoiceaggregator.store.Store;
import invoiceaggregator.testing.SettableClock;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** Plays one schedule against the real service, and collects what came of it. */
final class Trial {
  private static final long POLL_MILLIS = 25;
  private static final long QUIET_NANOS = MILLISECONDS.toNanos(70);
  private static final long STUCK_NANOS = SECONDS.toNanos(60);

  private final Schedule schedule;
  private final Setup setup;
  private final Site.Plot plot;
  private final Path routes;
  private final Coverage coverage;
  private final SettableClock clock = new SettableClock();
  private final Deque<AutoCloseable> opened = new ArrayDeque<>();
  private Settings settings;
  private Consumers consumers;
  private Nodes nodes;
  private Senders senders;
  private Partners partners;
  private Operator operator;
  private Tasks tasks;
  private Status status;

  private Trial(Schedule schedule, Site.Plot plot, Path routes, Coverage coverage) {
    this.schedule = schedule;
    this.setup = schedule.setup();
    this.plot = plot;
    this.routes = routes;
    this.coverage = coverage;
  }

  /** The routes are the shipped ones, unless a folder is given. Fails if the work gets stuck. */
  static Outcome play(Schedule schedule, Site site, Path routes, Coverage coverage)
      throws Exception {
    Trial trial = new Trial(schedule, site.open(schedule.setup().cluster()), routes, coverage);
    try {
      trial.prepare();
      return trial.playRounds();
    } finally {
      trial.closeAll();
      site.remove(trial.plot);
    }
  }

  private void prepare() throws Exception {
    clock.set(Instant.parse("2027-01-04T22:50:00Z"));
    consumers = new Consumers(plot.home().resolve("outbox"));
    operator = open(new Operator(plot, clock, consumers, coverage));
    nodes = new Nodes(setup.cluster() ? 2 : 1, this::launch, consumers::emptyOutbox, coverage);
    Client client = new Client(nodes::url);
    boolean staged = schedule.uses(Step.Source.TABLE);
    senders =
        open(new Senders(plot.home().resolve("inbox"), client, staged ? plot.staging() : null));
    tasks = open(new Tasks());
    partners = open(new Partners(schedule.httpFaults(), consumers, client, tasks, coverage));
    opened.push(nodes);
    settings = Configuration.of(schedule, plot, partners.start(), client.token);
    nodes.tend();
  }

  private Launch launch(Store.Commits commits) {
    return new Launch(settings, routes, false, clock, commits);
  }

  private <T extends AutoCloseable> T open(T part) {
    opened.push(part);
    return part;
  }

  private void closeAll() throws Exception {
    if (!opened.isEmpty()) {
      try (AutoCloseable unused = opened.removeLast()) {
        closeAll();
      }
    }
  }

  private Outcome playRounds() throws Exception {
    Books books = new Books(setup);
    for (Round round : schedule.rounds()) {
      nodes.plan(round.faults());
      for (Move move : round.moves()) {
        books.apply(move.step());
        tasks.start(move.delayMillis(), () -> perform(move));
      }
      int waiting = books.count(Books.Fate.WAITING);
      await(
          "round " + (schedule.rounds().indexOf(round) + 1) + " to be judged",
          () -> isJudged(waiting));
    }
    await("the last deliveries", this::isDelivered);
    if (setup.sinks().contains(Sink.FILE)) {
      await("the totals files", this::areTotalsWritten);
    }
    nodes.close();
    consumers.emptyOutbox();
    return new Outcome(
        consumers.arrivals(),
        setup.sinks().contains(Sink.DATABASE) ? Consumers.table(plot.totals()) : List.of(),
        consumers.totalsFiles(),
        new HashMap<>(Status.of(operator.store).tally().counts()),
        Reconciliation.of(operator.store, null).differences().stream()
            .map(Object::toString)
            .toList());
  }

  private void perform(Move move) throws Exception {
    Step step = move.step();
    String kind = step.getClass().getSimpleName();
    if (step instanceof Step.Send send) {
      kind = send.source().name();
      senders.send(send);
    } else if (step instanceof Step.ClockJump jump) {
      kind += jump.by().isNegative() ? " back" : "";
      clock.advance(jump.by());
      nodes.wake();
    } else if (step instanceof Step.WorkerReturns) {
      partners.workerReturns();
    } else if (step instanceof Step.Restart) {
      nodes.restartOne();
    } else {
      kind += step instanceof Step.Release release && release.replace() ? " to replace" : "";
      operator.perform(move);
      nodes.wake();
    }
    coverage.saw("Steps", kind);
  }

  /** Asked in the order in which work moves on, so that none slips between two questions. */
  private boolean isJudged(int waiting) throws Exception {
    return tasks.areDone()
        && operator.store.read(tx -> tx.batches().queued()).isEmpty()
        && senders.allTaken()
        && Status.of(operator.store).tally().of(State.WAITING).count() == waiting;
  }

  private boolean isDelivered() {
    return status.openGroups() == 0
        && status.deliveries().values().stream()
            .allMatch(sink -> sink.pending() + sink.blocked() == 0);
  }

  private boolean areTotalsWritten() throws Exception {
    long listed = consumers.totalsFiles().stream().mapToLong(Outcome.TotalLine::entryCount).sum();
    if (listed < status.tally().of(State.AGGREGATED).count()) {
      nodes.wake();
      return false;
    }
    return true;
  }

  /** Keeps the nodes running until a condition holds. Whenever they fall quiet, time speeds up. */
  private void await(String what, Callable<Boolean> condition) throws Exception {
    long changedAt = System.nanoTime();
    long quietUntil = changedAt + QUIET_NANOS;
    int nudges = 0;
    for (Object before = null; ; Thread.sleep(POLL_MILLIS)) {
      nodes.tend();
      status = Status.of(operator.store);
      if (condition.call()) {
        return;
      }
      long now = System.nanoTime();
      if (!status.document().equals(before)) {
        before = status.document();
        changedAt = now;
        nudges = 0;
        quietUntil = now + QUIET_NANOS;
      } else if (now - changedAt > STUCK_NANOS) {
        throw new AssertionError("Stuck, waiting for " + what + ": " + before);
      } else if (now - quietUntil > 0) {
        nudge(++nudges);
        quietUntil = now + QUIET_NANOS * Math.min(nudges, 20);
      }
    }
  }

  private void nudge(int nudges) {
    boolean away = setup.cluster() && nodes.anyAway();
    if (away && operator.store.read(tx -> tx.nodes().all()).size() < 2) {
      coverage.saw("Leases", "lapsed");
    }
    // Steps that grow get past a lease, a back-off, a timeout, and a clock that was set back.
    clock.advance(
        Duration.ofSeconds(away ? 20 : Math.min(3600, 1L << Math.min(12, 3 * nudges - 1))));
    if (status.blockedCalls() > 0
        || status.deliveries().values().stream().anyMatch(sink -> sink.blocked() > 0)) {
      tasks.start(0, () -> perform(new Move(new Step.Retry(), 0, Map.of())));
    }
    nodes.wake();
  }
}
