package invoiceaggregator.benchmark;

import invoiceaggregator.testing.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Many files of one entry each, where the cost is the file's and not the entry's. */
final class SmallFiles {
  private static final int LEAST_PER_SECOND = 500;

  private final Bench bench;

  SmallFiles(Bench bench) {
    this.bench = bench;
  }

  void run() throws Exception {
    measure("one-entry CSV files", Format.CSV);
    measure("e-invoices", Format.E_INVOICE);
  }

  /** From when the first file is taken until the last is seen to be archived. */
  private void measure(String what, Format format) throws Exception {
    Workload workload = bench.workload(10_000);
    int files = workload.entries();
    try (Input input = Input.of(bench, format, files, files, workload::row);
        Trial trial = new Trial(bench)) {
      trial.withoutSettling().drop(input).start();
      trial.awaitRead(files, 0);
      trial.await(() -> isAllArchived(trial));
      double millis =
          System.currentTimeMillis() - trial.number("SELECT min(received_at) FROM batch");
      double rate = 1e3 * files / millis;
      trial.stop();
      trial.assertCounted(input.sum());
      bench.table.target(
          Table.text("Intake of %,d %s", files, what),
          Table.rate(rate),
          "at least " + Table.rate(LEAST_PER_SECOND),
          rate >= LEAST_PER_SECOND);
    }
  }

  private static boolean isAllArchived(Trial trial) throws IOException {
    try (Stream<Path> taken = Files.list(trial.jar.inbox().resolve(".taken"))) {
      return taken.allMatch(file -> file.getFileName().toString().startsWith("."));
    }
  }
}
