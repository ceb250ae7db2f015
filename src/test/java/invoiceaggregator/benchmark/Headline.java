package invoiceaggregator.benchmark;

import static invoiceaggregator.benchmark.Table.text;

import invoiceaggregator.testing.Postgres;
import invoiceaggregator.testing.Workload;
import invoiceaggregator.testing.Workload.Numbers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The main job, on both databases and against the peers. Other sections compare with its runs. */
final class Headline {
  private static final int IDLE_SECONDS = 3;
  // It takes in about a thousand a second, and no more on a larger input.
  private static final int STOCK_CAMEL_ENTRIES = 20_000;

  private final Bench bench;
  private final Table table;
  private final int runs;
  private final Path peersFolder;
  private final Map<Numbers, Input> inputs = new EnumMap<>(Numbers.class);
  private final Map<Numbers, Timing> once = new EnumMap<>(Numbers.class);
  private final Map<Numbers, Timing> service = new EnumMap<>(Numbers.class);

  Headline(Bench bench, int runs, Path peersFolder) {
    this.bench = bench;
    this.table = bench.table;
    this.runs = runs;
    this.peersFolder = peersFolder;
  }

  void run() throws Exception {
    Workload workload = workload(Numbers.RANDOM);
    table.figure(
        "Input",
        text(
            "%,d entries, %,d companies, %d files, %.0f%% re-sent",
            workload.entries(), workload.companies(), workload.files(), 100 * workload.resent()));
    Peers peers = peersFolder == null ? null : new Peers(bench, peersFolder);
    for (Numbers numbers : Numbers.values()) {
      sideBySide(numbers, peers);
    }
    postgres();
    if (peers == null) {
      table.figure("Kafka Streams and stock Camel", "not run: no peers' folder was given");
    } else {
      stockCamel(peers);
    }
  }

  /** The three take turns, since a shared machine's speed drifts from minute to minute. */
  private void sideBySide(Numbers numbers, Peers peers) throws Exception {
    List<Timing> onces = new ArrayList<>();
    List<Timing> services = new ArrayList<>();
    List<Timing> kafkas = new ArrayList<>();
    for (int run = 0; run < runs; run++) {
      onces.add(timeOnce(new Trial(bench), input(numbers)));
      services.add(timeService(input(numbers)));
      if (peers != null) {
        kafkas.add(peers.time("kafka-streams", input(numbers)));
      }
    }
    once.put(numbers, Timing.median(onces));
    service.put(numbers, Timing.median(services));
    table.figure("`run --once`, " + name(numbers), describe(onces));
    table.figure("`run`, " + name(numbers), describe(services));
    if (peers != null) {
      table.figure("Kafka Streams, " + name(numbers), describe(kafkas));
      double kafka = Timing.median(kafkas).job();
      String what = "Whole job against Kafka Streams, " + name(numbers);
      times(what + ", `run --once`", kafka / once(numbers).job(), 2);
      times(what + ", `run`", kafka / service.get(numbers).job(), 2);
    }
  }

  private static String describe(List<Timing> timings) {
    DoubleSummaryStatistics jobs = timings.stream().mapToDouble(Timing::job).summaryStatistics();
    return Timing.median(timings).describe()
        + (timings.size() == 1
            ? ""
            : text("; jobs of %.1f to %.1f s", jobs.getMin(), jobs.getMax()));
  }

  static String name(Numbers numbers) {
    return numbers.name().toLowerCase(Locale.ROOT) + " numbers";
  }

  Workload workload(Numbers numbers) {
    return bench.workload(1_000_000).withNumbers(numbers);
  }

  Input input(Numbers numbers) throws IOException {
    if (!inputs.containsKey(numbers)) {
      inputs.put(numbers, Input.of(bench, workload(numbers)));
    }
    return inputs.get(numbers);
  }

  /** {@code run --once} on an empty SQLite store. */
  Timing once(Numbers numbers) throws Exception {
    if (!once.containsKey(numbers)) {
      once.put(numbers, Timing.median(runs, () -> timeOnce(new Trial(bench), input(numbers))));
    }
    return once.get(numbers);
  }

  /** It seals when the input ends, so there is no idle time to leave out. Closes the trial. */
  static Timing timeOnce(Trial trial, Input input) throws Exception {
    try (trial) {
      trial.withoutSettling().drop(input).runOnce();
      trial.home.outbox().assertMatches(input.expected());
      return new Timing(input.sum().count(), trial.intakeSeconds(0), trial.jobSeconds());
    }
  }

  /** The idle timeout is the peers' own, and is subtracted as theirs is. */
  private Timing timeService(Input input) throws Exception {
    try (Trial trial = new Trial(bench)) {
      trial.withoutSettling().set("completion.timeout", IDLE_SECONDS + "s").drop(input).start();
      trial.awaitRead(input.files().size(), 0);
      trial.awaitDelivered();
      trial.stop();
      trial.home.outbox().assertMatches(input.expected());
      return new Timing(
          input.sum().count(), trial.intakeSeconds(0), trial.jobSeconds() - IDLE_SECONDS);
    }
  }

  private void postgres() throws Exception {
    Timing sqlite = once(Numbers.RANDOM);
    try (Postgres server = Postgres.start()) {
      Timing timing =
          Timing.median(
              runs,
              () -> timeOnce(new Trial(bench).on(server.newDatabase()), input(Numbers.RANDOM)));
      table.figure("`run --once` on PostgreSQL, random numbers", timing.describe());
      table.share(
          "PostgreSQL against SQLite, intake", timing.intakeRate(), sqlite.intakeRate(), 60);
      table.share("PostgreSQL against SQLite, whole job", timing.jobRate(), sqlite.jobRate(), 60);
    }
  }

  private void stockCamel(Peers peers) throws Exception {
    try (Input input = Input.of(bench, bench.workload(STOCK_CAMEL_ENTRIES))) {
      Timing camel = Timing.median(runs, () -> peers.time("stock-camel", input));
      table.figure(text("Stock Camel, %,d entries", camel.entries()), camel.describe());
      String what = "Intake against stock Camel, ";
      times(what + "`run --once`", once(Numbers.RANDOM).intakeRate() / camel.intakeRate(), 100);
      times(what + "`run`", service.get(Numbers.RANDOM).intakeRate() / camel.intakeRate(), 100);
    }
  }

  private void times(String measurement, double ratio, int least) {
    table.target(
        measurement, text("%.2f times as fast", ratio), "at least " + least, ratio >= least);
  }
}
