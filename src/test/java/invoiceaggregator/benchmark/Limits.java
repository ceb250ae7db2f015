package invoiceaggregator.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.input.BatchFile;
import invoiceaggregator.input.EntryReader;
import invoiceaggregator.input.InputSettings;
import invoiceaggregator.input.Survey;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.testing.Sum;
import invoiceaggregator.testing.Workload.Numbers;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * The two parts that every entry passes, each by itself in a fresh JVM, on the headline's files.
 */
final class Limits {
  private final Bench bench;
  private final Headline headline;

  Limits(Bench bench, Headline headline) {
    this.bench = bench;
    this.headline = headline;
  }

  void run() throws Exception {
    for (Numbers numbers : Numbers.values()) {
      try (Trial trial = new Trial(bench)) {
        Input input = headline.input(numbers);
        double seconds =
            Double.parseDouble(fork(StoreAlone.class, trial.home.folder.toString(), input));
        trial.assertCounted(input.sum());
        report("The store alone, " + Headline.name(numbers), input.sum(), seconds);
      }
    }
    routes("The routes alone, as in `run --once`", false);
    routes("The routes alone, with the JMX statistics and timers of `run`", true);
  }

  private void routes(String measurement, boolean watched) throws Exception {
    // With no memory behind them, the routes would let re-sent entries through.
    try (Input input = Input.of(bench, headline.workload(Numbers.RANDOM).withResent(0))) {
      String[] figures = fork(RoutesAlone.class, Boolean.toString(watched), input).split(" ", -1);
      assertThat(new Sum(Long.parseLong(figures[1]), new BigDecimal(figures[2])))
          .isEqualTo(input.sum());
      report(measurement, input.sum(), Double.parseDouble(figures[0]));
    }
  }

  private void report(String measurement, Sum sum, double seconds) {
    bench.table.figure(
        measurement, Table.text("%.1f s, %s", seconds, Table.rate(sum.count() / seconds)));
  }

  private String fork(Class<?> main, String argument, Input input) throws Exception {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add(Bench.HEAP);
    command.addAll(bench.jvmOptions);
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName(), argument));
    input.files().forEach(file -> command.add(file.toString()));
    bench.quietDisk();
    // A profiler may print lines of its own before the figures.
    return bench
        .execute(new ProcessBuilder(command))
        .lines()
        .reduce((first, last) -> last)
        .orElseThrow();
  }

  /** A file's entries, which at the headline's size are about one slice. */
  static List<EntryRecord> read(Path file, long batchId) throws IOException {
    String name = file.getFileName().toString();
    Survey survey =
        Survey.of(new BatchFile(file, Files.size(file), name), new InputSettings(Map.of()));
    List<EntryRecord> entries = new ArrayList<>();
    try (EntryReader reader = survey.open()) {
      for (Entry entry = reader.next(); entry != null; entry = reader.next()) {
        entries.add(new EntryRecord(entry, name, batchId));
      }
    }
    return entries;
  }
}
