package invoiceaggregator.benchmark;

import static invoiceaggregator.benchmark.Table.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Jar;
import invoiceaggregator.testing.Sum;
import invoiceaggregator.testing.Workload;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** How promptly a service with little to do answers, and what it costs while it has nothing. */
final class Latency {
  private static final int TIMEOUT_MILLIS = 1000;
  private static final int AGGREGATES = 8;

  private final Bench bench;

  Latency(Bench bench) {
    this.bench = bench;
  }

  void run() throws Exception {
    // Files settle as by default here, since that also decides how often an idle inbox is polled.
    try (Trial trial = new Trial(bench).set("completion.timeout", TIMEOUT_MILLIS + "ms")) {
      Jar.Running service = trial.start();
      Sum counted = seals(trial);
      idle(ProcessHandle.of(service.pid()).orElseThrow());
      JsonNode status = command("`status`", () -> trial.jar.run("status", "--json"));
      assertThat(Trial.sum(status, "aggregated")).isEqualTo(counted);
      trial.stop();
      check(trial);
    }
  }

  /** From a group's last entry and its timeout, to the record that its file is on disk. */
  private Sum seals(Trial trial) throws Exception {
    Workload workload = Workload.of(AGGREGATES, AGGREGATES).withSeed(bench.seed);
    try (Input input =
        Input.of(bench, Format.CSV, AGGREGATES, AGGREGATES, Shapes.spread(workload))) {
      for (Path file : input.files()) {
        Inbox.drop(trial.jar.inbox(), file);
        Thread.sleep(430);
      }
      trial.awaitRead(AGGREGATES, 0);
      trial.awaitDelivered();
      trial.home.outbox().assertMatches(input.expected());
      String late =
          "(d.done_at - g.last_entry_at - "
              + TIMEOUT_MILLIS
              + ") FROM delivery d JOIN entry_group g ON g.id = d.id";
      long worst = trial.number("SELECT max" + late);
      bench.table.target(
          "From a timeout to the aggregate's file, worst of the first " + AGGREGATES,
          text("%d ms (mean %d ms)", worst, trial.number("SELECT avg" + late)),
          "at most 250 ms",
          worst <= 250);
      return input.sum();
    }
  }

  /** The whole process's time on any core, with the compiler and the collector. */
  private void idle(ProcessHandle service) throws InterruptedException {
    int seconds = Math.max(3, Math.min(15, bench.scaled(15)));
    // The compiler goes on for a while after the last work.
    Thread.sleep(seconds * 1000L);
    Duration before = service.info().totalCpuDuration().orElseThrow();
    Thread.sleep(seconds * 1000L);
    Duration used = service.info().totalCpuDuration().orElseThrow().minus(before);
    double percent = used.toMillis() / (10.0 * seconds);
    bench.table.target(
        text("An idle service, from %d to %d s after its last work", seconds, 2 * seconds),
        text("%.2f%% of a core", percent),
        "under 1%",
        percent < 1);
  }

  private void check(Trial trial) throws Exception {
    try (Input input = Input.of(bench, Workload.of(100, 10).withFiles(1).withSeed(bench.seed))) {
      String file = input.files().get(0).toString();
      JsonNode found = command("`check` of 100 rows", () -> trial.jar.run("check", file, "--json"));
      assertThat(
              new Sum(
                  found.required("entries").longValue(),
                  new BigDecimal(found.at("/totals/" + Workload.CURRENCY).asText())))
          .isEqualTo(input.sum());
    }
  }

  /** From starting the process to its exit. Returns what it printed. */
  private JsonNode command(String name, Supplier<Jar.Result> command) {
    List<Double> times = new ArrayList<>();
    Jar.Result result;
    do {
      long began = System.nanoTime();
      result = command.get().assertStatus(0);
      times.add(Bench.secondsSince(began));
    } while (times.size() < 3);
    double seconds = Bench.median(times, time -> time);
    bench.table.target(name + ", median of 3", text("%.2f s", seconds), "under 1 s", seconds < 1);
    return result.json();
  }
}
