package invoiceaggregator.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.apache.commons.io.FileUtils;

/** What every section shares: sizes, the table, and scratch space in the temporary folder. */
final class Bench implements AutoCloseable {
  static final String HEAP = "-Xmx512m";

  final Table table = new Table();
  final long seed;
  final List<String> jvmOptions;
  private final double scale;
  private final Path scratch = Files.createTempDirectory("invoices-benchmark-");

  Bench(double scale, long seed, List<String> jvmOptions) throws IOException {
    this.scale = scale;
    this.seed = seed;
    this.jvmOptions = jvmOptions;
    // An interrupted run would leave gigabytes behind.
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
  }

  int scaled(int size) {
    return (int) Math.max(1, Math.round(size * scale));
  }

  /** Scaled, with a hundred entries to a company. */
  Workload workload(int entries) {
    return Workload.of(scaled(entries), scaled(entries / 100)).withSeed(seed);
  }

  Path newFolder() throws IOException {
    return Files.createTempDirectory(scratch, "");
  }

  /** Writes out generated files, so that the disk is not busy with them during a measurement. */
  void quietDisk() throws IOException, InterruptedException {
    execute(new ProcessBuilder("sync"));
  }

  /** Runs a program that must succeed, and returns its standard output. */
  String execute(ProcessBuilder program) throws IOException, InterruptedException {
    Path errors = Files.createTempFile(scratch, "", ".log");
    Process process = program.redirectError(errors.toFile()).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor())
        .as("exit status of %s after:%n%s", program.command().get(0), Files.readString(errors))
        .isZero();
    return output.strip();
  }

  static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }

  static <T> double median(List<T> items, ToDoubleFunction<T> figure) {
    double[] sorted = items.stream().mapToDouble(figure).sorted().toArray();
    return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
  }

  @Override
  public void close() {
    FileUtils.deleteQuietly(scratch.toFile());
  }
}
