package invoiceaggregator.benchmark;

import static invoiceaggregator.benchmark.Table.text;

import invoiceaggregator.testing.Sum;
import invoiceaggregator.testing.Workload;
import invoiceaggregator.testing.Workload.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;

/** One file of 2 GB that opens 500,000 groups: the heap, small files beside it, and restarts. */
final class HugeFile {
  private static final int GROUPS = 500_000;
  private static final int ROW_BYTES = 4_300;
  private static final int MOST_SECONDS = 5;

  private final Bench bench;
  private Sum expected = Input.NOTHING;
  private int smallFiles;

  HugeFile(Bench bench) {
    this.bench = bench;
  }

  void run() throws Exception {
    int groups = bench.scaled(GROUPS);
    try (Input huge = Input.of(bench, Format.CSV, groups, 1, wideRows(groups));
        Trial trial = new Trial(bench)) {
      Path file = huge.files().get(0);
      expected = huge.sum();
      trial.withoutSettling().set("completion.timeout", "1h").drop(huge).start();
      trial.await(() -> Files.notExists(trial.jar.inbox().resolve(file.getFileName())));
      smallFile("A small file, dropped as the huge one is taken", trial, () -> {});
      trial.await(() -> trial.number("SELECT count(*) FROM slice") > smallFiles);
      smallFile("A small file, dropped while the huge one is stored", trial, () -> {});
      trial.await(() -> trial.readAt(huge) > 0);
      trial.stop();
      trial.assertCounted(expected);
      int open = trial.status().at("/groups/open").intValue();
      bench.table.target(
          text(
              "A file of %.2f GB with %,d companies",
              Files.size(file) / (double) (1 << 30), groups),
          text("intake %.1f s, %,d groups open", trial.intakeSeconds(0), open),
          "fits " + Bench.HEAP,
          open >= groups);

      trial.withDefaultSettling();
      bench.quietDisk();
      smallFile("A restart with those groups, until a small file is in", trial, trial::startAtOnce);
      trial.stop();
      trial.drop(huge);
      smallFile("The same, with the huge file waiting ahead of it", trial, trial::startAtOnce);
      trial.stop();
      trial.assertCounted(expected);
    }
  }

  private IntFunction<Row> wideRows(int groups) {
    IntFunction<Row> rows = Shapes.spread(Workload.of(groups, groups).withSeed(bench.seed));
    return n -> {
      Row row = rows.apply(n);
      String words = row.description() + " " + row.invoiceId() + " ";
      return new Row(
          row.invoiceId(),
          row.companyId(),
          row.invoiceDate(),
          row.amount(),
          words.repeat(ROW_BYTES / words.length()).strip());
    };
  }

  /** From before the file is dropped, and {@code then} is done, to when it is marked as read. */
  private void smallFile(String measurement, Trial trial, Runnable then) throws Exception {
    try (Input small = newSmallFile()) {
      long began = System.currentTimeMillis();
      trial.drop(small);
      then.run();
      trial.await(() -> trial.readAt(small) > 0);
      double seconds = (trial.readAt(small) - began) / 1e3;
      bench.table.target(
          measurement,
          text("%.1f s", seconds),
          "at most " + MOST_SECONDS + " s",
          seconds <= MOST_SECONDS);
    }
  }

  private Input newSmallFile() throws IOException {
    smallFiles++;
    Workload workload = Workload.of(10, 10).withSeed(bench.seed + smallFiles);
    Input small = Input.of(bench, Format.CSV, workload.entries(), 1, Shapes.spread(workload));
    expected = expected.plus(small.sum());
    return small;
  }
}
