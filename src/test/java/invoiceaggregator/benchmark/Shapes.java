package invoiceaggregator.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Workload;
import invoiceaggregator.testing.Workload.Row;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.function.IntFunction;

/** Lopsided inputs, each at two sizes, to show that time grows no faster than the input. */
final class Shapes {
  private static final int TIMES = 5;
  // The same allowance as for ten times the input in twelve times as long.
  private static final int MOST_TIMES = 6;

  private final Bench bench;

  private interface Shape {
    double seconds(int entries) throws Exception;
  }

  Shapes(Bench bench) {
    this.bench = bench;
  }

  void run() throws Exception {
    compare("One company, whole job", 1_000_000, this::oneCompany);
    compare("A company for each entry, intake", 1_000_000, this::oneEntryEach);
    compare("One invoice number, sent twice, intake", 100_000, this::oneNumber);
  }

  private void compare(String what, int entries, Shape shape) throws Exception {
    int few = bench.scaled(entries / TIMES);
    double small = shape.seconds(few);
    double large = shape.seconds(few * TIMES);
    bench.table.target(
        Table.text("%s: %,d against %,d entries", what, few * TIMES, few),
        Table.text("%.1f s against %.1f s, %.1f times", large, small, large / small),
        "at most " + MOST_TIMES,
        large <= MOST_TIMES * small);
  }

  private double oneCompany(int entries) throws Exception {
    Workload workload = Workload.of(entries, 1).withSeed(bench.seed);
    try (Input input = Input.of(bench, workload)) {
      return Headline.timeOnce(new Trial(bench), input).job();
    }
  }

  /** The groups stay open: a million aggregate files would measure the disk, for minutes. */
  private double oneEntryEach(int entries) throws Exception {
    IntFunction<Row> rows = spread(Workload.of(entries, entries).withSeed(bench.seed));
    try (Input input = Input.of(bench, Format.CSV, entries, 1, rows);
        Trial trial = new Trial(bench)) {
      double seconds = trial.withoutSettling().intakeOf(input);
      trial.assertCounted(input.sum());
      assertThat(trial.status().at("/groups/open").intValue()).isEqualTo(entries);
      return seconds;
    }
  }

  /** The workload's rows, dealt out so that every company gets its share, in no sorted order. */
  static IntFunction<Row> spread(Workload workload) {
    return n -> {
      Row row = workload.row(n);
      String company = "C" + Integer.toUnsignedString(Integer.reverse(n % workload.companies()));
      return new Row(row.invoiceId(), company, row.invoiceDate(), row.amount(), row.description());
    };
  }

  /** Lines of one invoice with few amounts; then in other bytes, so that each needs its match. */
  private double oneNumber(int entries) throws Exception {
    IntFunction<Row> rows =
        n ->
            new Row(
                "INV-" + bench.seed,
                "C1",
                LocalDate.of(2026, 12, 31),
                BigDecimal.valueOf(1000 + n % 10, 2),
                "Line " + n);
    try (Input first = Input.of(bench, Format.CSV, entries, 1, rows);
        Input again = Input.of(bench, Format.JSON_LINES, entries, 1, rows);
        Trial trial = new Trial(bench)) {
      trial.withoutSettling().drop(first).drop(again).start();
      trial.awaitRead(2, 0);
      trial.stop();
      trial.assertCounted(first.sum());
      assertThat(Trial.sum(trial.status(), "duplicate")).isEqualTo(again.sum());
      return trial.intakeSeconds(0);
    }
  }
}
