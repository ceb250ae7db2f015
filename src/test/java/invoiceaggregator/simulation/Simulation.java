package invoiceaggregator.simulation;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import invoiceaggregator.simulation.checker.Checker;
import invoiceaggregator.simulation.checker.Outcome;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.LoggerFactory;

/** Runs schedules side by side, and goes on after a failure. See docs/simulation.md. */
public final class Simulation {
  // A schedule mostly waits for polls and time-outs.
  static final int SIDE_BY_SIDE = Math.min(12, 5 * Runtime.getRuntime().availableProcessors());

  final Coverage coverage = new Coverage();
  final Map<Long, List<String>> failures = new ConcurrentSkipListMap<>();
  private final PrintStream out;
  private final AtomicInteger done = new AtomicInteger();
  private final long began = System.nanoTime();

  Simulation(PrintStream out) {
    this.out = out;
  }

  /** The arguments are the number of schedules, the first seed, and how many run at a time. */
  public static void main(String[] args) throws IOException, InterruptedException {
    if (args.length < 1
        || args.length > 3
        || !Stream.of(args).allMatch(number -> number.matches("\\d{1,9}"))) {
      System.err.println("Usage: simulation/run SCHEDULES [FIRST_SEED [AT_A_TIME]]");
      System.exit(2);
    }
    int count = Integer.parseInt(args[0]);
    long first = args.length > 1 ? Long.parseLong(args[1]) : 1;
    if (count == 1) {
      System.out.println(Draw.of(first));
    }
    Simulation simulation = new Simulation(System.out);
    simulation.run(first, count, args.length > 2 ? Integer.parseInt(args[2]) : SIDE_BY_SIDE);
    System.out.print(simulation.coverage);
    System.out.println(simulation.progress(count) + " " + simulation.failures.keySet());
    System.exit(simulation.failures.isEmpty() ? 0 : 1);
  }

  void run(long first, int count, int atATime) throws IOException, InterruptedException {
    // The log of schedules that run together cannot be told apart.
    List<Logger> logs =
        Stream.of("ROOT", "invoiceaggregator")
            .map(name -> (Logger) LoggerFactory.getLogger(name))
            .toList();
    List<Level> levels = logs.stream().map(Logger::getLevel).toList();
    logs.forEach(log -> log.setLevel(count == 1 ? log.getLevel() : Level.ERROR));
    ExecutorService threads = Executors.newFixedThreadPool(atATime);
    try (Site site = new Site()) {
      for (long next = first; next < first + count; next++) {
        long seed = next;
        threads.execute(() -> report(seed, problemsOf(seed, site), count));
      }
      threads.shutdown();
      threads.awaitTermination(Long.MAX_VALUE, TimeUnit.NANOSECONDS);
    } finally {
      logs.forEach(log -> log.setLevel(levels.get(logs.indexOf(log))));
    }
  }

  private List<String> problemsOf(long seed, Site site) {
    try {
      Schedule schedule = Draw.of(seed);
      Outcome outcome = Trial.play(schedule, site, null, coverage);
      schedule.setup().sinks().forEach(sink -> coverage.saw("Sinks", sink));
      Checker.completionRules(outcome).forEach(rule -> coverage.saw("Completed by", rule));
      return Checker.problems(schedule.setup(), schedule.steps(), outcome);
    } catch (Exception | Error e) {
      return List.of(ExceptionUtils.getStackTrace(e));
    }
  }

  private synchronized void report(long seed, List<String> problems, int count) {
    if (!problems.isEmpty()) {
      failures.put(seed, problems);
      out.println("Seed " + seed + " FAILED. Repeat it with: simulation/run 1 " + seed);
      problems.stream().limit(10).forEach(problem -> out.println("  " + problem));
    }
    if (done.incrementAndGet() % 100 == 0 && done.get() < count) {
      out.println(progress(count));
    }
  }

  private String progress(int count) {
    Duration cpu = ProcessHandle.current().info().totalCpuDuration().orElse(Duration.ZERO);
    return "%d of %d schedules in %d s, %d ms of this JVM's CPU each; %d failed"
        .formatted(
            done.get(),
            count,
            TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began),
            cpu.toMillis() / Math.max(1, done.get()),
            failures.size());
  }
}
