package invoiceaggregator.benchmark;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** The Markdown table on standard output, a row at a time. */
final class Table {
  private int met;
  private int missed;
  private int failed;

  void begin(double scale, long seed, int runs) throws IOException {
    var system = (OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
    System.out.println(
        text(
            "%s, %d cores, %.0f GB, %s %s; %s %s with %s; scale %s, seed %d, headline runs %d.%n",
            processor(),
            Runtime.getRuntime().availableProcessors(),
            system.getTotalMemorySize() / (double) (1 << 30),
            system.getName(),
            system.getVersion(),
            System.getProperty("java.vm.name"),
            Runtime.version(),
            Bench.HEAP,
            scale,
            seed,
            runs));
    row("Measurement", "Figure", "Target", "Result");
    row("---", "---", "---", "---");
  }

  private static String processor() throws IOException {
    Path linux = Path.of("/proc/cpuinfo");
    return (Files.exists(linux) ? Files.readString(linux) : "")
        .lines()
        .filter(line -> line.startsWith("model name"))
        .map(line -> line.substring(line.indexOf(':') + 1).strip())
        .findFirst()
        .orElse(System.getProperty("os.arch"));
  }

  void section(String name) {
    row("**" + name + "**", "", "", "");
  }

  /** A figure that has no target. */
  void figure(String measurement, String figure) {
    row(measurement, figure, "", "");
  }

  void target(String measurement, String figure, String target, boolean isMet) {
    met += isMet ? 1 : 0;
    missed += isMet ? 0 : 1;
    row(measurement, figure, target, isMet ? "met" : "**missed**");
  }

  /** A rate that must reach a share of another. */
  void share(String measurement, double rate, double of, int leastPercent) {
    target(
        measurement,
        share(rate, of),
        "at least " + leastPercent + "%",
        100 * rate >= leastPercent * of);
  }

  static String share(double rate, double of) {
    return text("%s, %.0f%%", rate(rate), Math.floor(100 * rate / of));
  }

  void failure(Throwable cause) {
    failed++;
    cause.printStackTrace();
    row("The rest of this section", "see standard error", "", "**failed**");
  }

  void end(double seconds) {
    System.out.println(
        text(
            "%n%d met, %d missed, %d sections failed, in %.1f minutes.",
            met, missed, failed, seconds / 60));
  }

  static String rate(double perSecond) {
    return text("%,.0f/s", perSecond);
  }

  static String text(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }

  private static void row(String... cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }
}
