package invoiceaggregator.benchmark;

import static invoiceaggregator.benchmark.Table.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Receiver.Answer;
import invoiceaggregator.testing.Sum;
import invoiceaggregator.testing.Workload;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.LongSummaryStatistics;

/** The web services that the product calls, played by a server in this JVM. */
final class WebServices {
  private static final Duration LATENCY = Duration.ofMillis(20);
  private static final String RESULT = "{\"costCentre\":\"7\"}";
  private static final int CALLED_BACK = 100;

  private final Bench bench;

  WebServices(Bench bench) {
    this.bench = bench;
  }

  void delivery() throws Exception {
    Workload workload =
        Workload.of(bench.scaled(100_000), bench.scaled(10_000)).withSeed(bench.seed);
    try (Receiver receiver = Receiver.start();
        Input input = Input.of(bench, workload)) {
      rate("HTTP deliveries", "delivery.http", receiver, Answer.status(204), input);
      Outbox.at(receiver).assertMatches(input.expected());
    }
  }

  void calls() throws Exception {
    try (Receiver service = Receiver.start();
        Input input = Input.of(bench, bench.workload(6_000))) {
      rate("service calls", "service", service, Answer.json(RESULT), input);
      assertThat(service.requests().size()).as("calls").isEqualTo(input.sum().count());
    }
    callbacks();
  }

  /** The clock is the server's: from the first request's arrival to the last one's answer. */
  private void rate(String what, String prefix, Receiver server, Answer answer, Input input)
      throws Exception {
    LongSummaryStatistics arrivals = new LongSummaryStatistics();
    server.handle(
        request -> {
          synchronized (arrivals) {
            arrivals.accept(System.nanoTime());
          }
          return answer.after(LATENCY);
        });
    Trial trial = new Trial(bench).set(prefix + ".url", server.url());
    int concurrency = trial.home.settings().number(prefix + ".concurrency", 1, 1000);
    Headline.timeOnce(trial, input);
    synchronized (arrivals) {
      double seconds = (arrivals.getMax() - arrivals.getMin() + LATENCY.toNanos()) / 1e9;
      bench.table.share(
          text(
              "%,d %s, against %d at a time in %d ms each",
              arrivals.getCount(), what, concurrency, LATENCY.toMillis()),
          arrivals.getCount() / seconds,
          concurrency * 1e3 / LATENCY.toMillis(),
          80);
    }
  }

  /** Every entry gets a 202. A few are then called back, to show that the service still works. */
  private void callbacks() throws Exception {
    Workload workload = bench.workload(100_000);
    try (Receiver service = Receiver.start().answer(Answer.status(202));
        Input input = Input.of(bench, workload);
        Trial trial = new Trial(bench, "-Xmx256m")) {
      trial.withoutSettling().set("service.url", service.url()).drop(input).start();
      long began = System.nanoTime();
      trial.awaitRead(workload.files(), 0);
      trial.await(
          () ->
              trial.number(
                      "SELECT 1 FROM service_call WHERE lane = 'service'"
                          + " AND state IN ('pending', 'running') LIMIT 1")
                  == 0);
      double seconds = Bench.secondsSince(began);
      long waiting = trial.number("SELECT count(*) FROM service_call WHERE state = 'callback'");
      assertThat(Trial.sum(trial.status(), "waiting")).isEqualTo(input.sum());

      Sum answered = callBack(service.requests().stream().limit(CALLED_BACK).toList());
      trial.await(() -> Trial.sum(trial.status(), "open").count() >= answered.count());
      trial.stop();
      trial.assertCounted(answered);
      bench.table.target(
          "Entries waiting for call-backs in -Xmx256m",
          text("%,d, handed out in %.1f s", waiting, seconds),
          text("%,d", workload.entries()),
          waiting == workload.entries());
    }
  }

  private static Sum callBack(List<Receiver.Request> calls) throws Exception {
    HttpClient client = HttpClient.newHttpClient();
    Sum answered = Input.NOTHING;
    for (Receiver.Request call : calls) {
      JsonNode entry = call.json();
      HttpRequest result =
          HttpRequest.newBuilder(URI.create(entry.required("callbackUrl").asText()))
              .header("Content-Type", "application/json")
              .POST(HttpRequest.BodyPublishers.ofString(RESULT))
              .build();
      assertThat(client.send(result, HttpResponse.BodyHandlers.discarding()).statusCode())
          .isBetween(200, 299);
      answered = answered.plus(new Sum(1, new BigDecimal(entry.required("amount").asText())));
    }
    return answered;
  }
}
