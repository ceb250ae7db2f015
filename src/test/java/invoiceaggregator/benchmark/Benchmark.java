package invoiceaggregator.benchmark;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command behind bench/run. */
@Command(
    name = "bench/run",
    description = "Measures the built jar against its targets, and prints a Markdown table.",
    footer = "%nExits with 1 if a run failed or had wrong totals. A missed target is only shown.",
    showDefaultValues = true,
    sortOptions = false)
public final class Benchmark implements Callable<Integer> {
  @Parameters(
      arity = "0..1",
      paramLabel = "PEERS",
      description = "A folder with a time-peer script, to compare with. It is only read.")
  Path peers;

  @Option(names = "--scale", description = "Multiplies every size. The targets are meant for 1.")
  double scale = 1;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "NAME",
      description =
          "Sections: headline, limits, formats, small-files, shapes, delivery, calls, latency,"
              + " repairs, huge, growth, searches.")
  List<String> only;

  @Option(names = "--seed", description = "Decides the generated entries.")
  long seed = 1;

  @Option(
      names = "--runs",
      description = "The headline and growth figures are medians of this many runs.")
  int runs = 1;

  @Option(
      names = "--jvm-option",
      paramLabel = "OPTION",
      description = "For the measured JVMs, such as a profiler's. May be repeated.")
  List<String> jvmOptions;

  @Option(names = "--help", usageHelp = true, description = "Shows this.")
  boolean help;

  private interface Section {
    void run() throws Exception;
  }

  public static void main(String[] arguments) {
    System.exit(new CommandLine(new Benchmark()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Path peersFolder =
        peers == null ? null : Path.of(System.getProperty("caller", "")).resolve(peers);
    require(scale > 0 && runs > 0, "--scale and --runs must be above zero");
    require(
        peers == null || Files.exists(peersFolder.resolve("time-peer")),
        "There is no time-peer in " + peers);
    try (Bench bench = new Bench(scale, seed, jvmOptions == null ? List.of() : jvmOptions)) {
      Map<String, Section> sections = sections(bench, peersFolder);
      if (only != null) {
        require(sections.keySet().containsAll(only), "The sections are " + sections.keySet());
        sections.keySet().retainAll(only);
      }
      bench.table.begin(scale, seed, runs);
      long began = System.nanoTime();
      boolean whole = true;
      for (Map.Entry<String, Section> section : sections.entrySet()) {
        whole &= run(bench.table, section.getKey(), section.getValue());
      }
      bench.table.end(Bench.secondsSince(began));
      return whole ? 0 : 1;
    }
  }

  private Map<String, Section> sections(Bench bench, Path peersFolder) {
    Headline headline = new Headline(bench, runs, peersFolder);
    Growth growth = new Growth(bench, headline, runs);
    Map<String, Section> sections = new LinkedHashMap<>();
    sections.put("headline", headline::run);
    sections.put("limits", new Limits(bench, headline)::run);
    sections.put("formats", new Interfaces(bench)::run);
    sections.put("small-files", new SmallFiles(bench)::run);
    sections.put("shapes", new Shapes(bench)::run);
    sections.put("delivery", new WebServices(bench)::delivery);
    sections.put("calls", new WebServices(bench)::calls);
    sections.put("latency", new Latency(bench)::run);
    sections.put("repairs", new Repairs(bench)::run);
    sections.put("huge", new HugeFile(bench)::run);
    sections.put("growth", growth::run);
    sections.put("searches", new Searches(bench, growth)::run);
    return sections;
  }

  private static boolean run(Table table, String name, Section section) {
    table.section(name);
    long began = System.nanoTime();
    try {
      section.run();
      System.err.printf("(%s took %.0f s)%n", name, Bench.secondsSince(began));
      return true;
    } catch (Exception | AssertionError e) {
      table.failure(e);
      return false;
    }
  }

  private void require(boolean holds, String message) {
    if (!holds) {
      throw new ParameterException(new CommandLine(this), message);
    }
  }
}
