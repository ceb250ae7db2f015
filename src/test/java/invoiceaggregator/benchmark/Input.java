package invoiceaggregator.benchmark;

import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Sum;
import invoiceaggregator.testing.Workload;
import invoiceaggregator.testing.Workload.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Generated files, and each company's right count and total. Closing deletes the files. */
record Input(Path folder, Map<String, Sum> expected) implements AutoCloseable {
  static final Sum NOTHING = new Sum(0, BigDecimal.ZERO);

  /** The workload's CSV files, with its re-sent entries. */
  static Input of(Bench bench, Workload workload) throws IOException {
    Path folder = bench.newFolder();
    return new Input(folder, workload.writeTo(folder));
  }

  /** Rows 0 to {@code entries}, cut into files of equal size. */
  static Input of(Bench bench, Format format, int entries, int files, IntFunction<Row> rows)
      throws IOException {
    Path folder = bench.newFolder();
    Map<String, Sum> expected = new HashMap<>();
    for (int file = 0; file < files; file++) {
      Stream<Row> part =
          IntStream.range(
                  (int) ((long) entries * file / files), (int) (entries * (file + 1L) / files))
              .mapToObj(rows)
              .peek(row -> expected.merge(row.companyId(), new Sum(1, row.amount()), Sum::plus));
      String name = Table.text("%s-%05d.%s", folder.getFileName(), file, format.extension);
      Inbox.drop(folder, name, out -> format.write(part.iterator(), out));
    }
    return new Input(folder, expected);
  }

  List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }

  /** Links cost no copying, and each appears whole. */
  void linkInto(Path target) throws IOException {
    Files.createDirectories(target);
    for (Path file : files()) {
      Files.createLink(target.resolve(file.getFileName()), file);
    }
  }

  /** The distinct entries. Rates count these alone, though re-sent ones take time too. */
  Sum sum() {
    return expected.values().stream().reduce(NOTHING, Sum::plus);
  }

  @Override
  public void close() throws IOException {
    FileUtils.deleteDirectory(folder.toFile());
  }
}
