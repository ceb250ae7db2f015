package invoiceaggregator.benchmark;

import static invoiceaggregator.benchmark.Table.text;
import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Sum;
import invoiceaggregator.testing.Workload;
import invoiceaggregator.testing.Workload.Numbers;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.io.FileUtils;

/** The headline's job at ten times the size, and again on a store that remembers that much. */
final class Growth {
  private static final int TIMES = 10;

  /** A store after {@code run --once} of ten times the headline's input. */
  record Large(Trial trial, Workload workload, Sum sum, Timing timing) {}

  private final Bench bench;
  private final Headline headline;
  private final int runs;
  private Large sequential;

  Growth(Bench bench, Headline headline, int runs) {
    this.bench = bench;
    this.headline = headline;
    this.runs = runs;
  }

  void run() throws Exception {
    Workload random = tenfold(Numbers.RANDOM);
    // Nothing is timed in filling this one, so it goes without re-sent entries and deliveries.
    try (Trial trial = new Trial(bench).withoutSettling().set("completion.timeout", "off")) {
      Sum sum;
      try (Input input = Input.of(bench, random.withResent(0))) {
        trial.intakeOf(input);
        sum = input.sum();
      }
      remembering(trial, sum, Numbers.RANDOM, 40);
    }

    Timing small = headline.once(Numbers.SEQUENTIAL);
    Timing large = sequential().timing();
    double times = large.job() / small.job();
    bench.table.figure(
        text("`run --once`, %,d entries, sequential numbers", large.entries()), large.describe());
    bench.table.target(
        "Ten times the input, whole job",
        text("%.1f times as long", times),
        "at most 12",
        times <= 12);
    remembering(sequential.trial(), sequential.sum(), Numbers.SEQUENTIAL, 80);
  }

  /** The same companies and size of file as the headline's, with other invoices. */
  private Workload tenfold(Numbers numbers) {
    Workload one = headline.workload(numbers);
    return new Workload(
        TIMES * one.entries(),
        one.companies(),
        TIMES * one.files(),
        one.resent(),
        numbers,
        one.seed() - 1);
  }

  /** Made at the first call, and kept for the searches. */
  Large sequential() throws Exception {
    if (sequential == null) {
      Workload workload = tenfold(Numbers.SEQUENTIAL);
      try (Input input = Input.of(bench, workload)) {
        Trial trial = new Trial(bench).withoutSettling().drop(input).runOnce();
        assertDelivered(trial, input);
        Timing timing = new Timing(workload.entries(), trial.intakeSeconds(0), trial.jobSeconds());
        sequential = new Large(trial, workload, input.sum(), timing);
        FileUtils.cleanDirectory(trial.jar.outbox().toFile());
      }
    }
    return sequential;
  }

  /**
   * By the totals files, since reading ten million entries back would take as long as a section.
   */
  private static void assertDelivered(Trial trial, Input input) {
    Map<String, Sum> delivered = new TreeMap<>();
    var lines = Outbox.totalsLines(trial.jar.outbox());
    for (Map<String, String> line : lines) {
      Sum sum = new Sum(Long.parseLong(line.get("entryCount")), new BigDecimal(line.get("total")));
      delivered.merge(line.get("companyId"), sum, Sum::plus);
    }
    assertThat(delivered).isEqualTo(input.expected());
    assertThat(trial.home.outbox().size()).as("aggregate files").isEqualTo(lines.size());
  }

  /**
   * The headline's job, in a fresh JVM each time. The two stores take turns, since a shared
   * machine's speed drifts; each turn has other invoices, which the large store keeps.
   */
  private void remembering(Trial trial, Sum remembered, Numbers numbers, int leastPercent)
      throws Exception {
    // Only the intake is compared, so the older entries need not be written out.
    trial.home.fine("pause", "--deliveries");
    List<Double> empty = new ArrayList<>();
    List<Double> large = new ArrayList<>();
    Sum counted = remembered;
    for (int run = 1; run <= runs; run++) {
      try (Input input =
          Input.of(bench, headline.workload(numbers).withSeed(bench.seed - 1 - run))) {
        empty.add(Headline.timeOnce(new Trial(bench), input).intakeRate());
        long since = System.currentTimeMillis();
        counted = counted.plus(input.sum());
        trial.drop(input).runOnce().assertCounted(counted);
        large.add(input.sum().count() / trial.intakeSeconds(since));
      }
    }
    bench.table.share(
        text(
            "Intake with %,d entries remembered against none, %s",
            remembered.count(), Headline.name(numbers)),
        Bench.median(large, rate -> rate),
        Bench.median(empty, rate -> rate),
        leastPercent);
  }
}
