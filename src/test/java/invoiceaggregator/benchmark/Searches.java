package invoiceaggregator.benchmark;

import static invoiceaggregator.benchmark.Table.text;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import invoiceaggregator.testing.Sum;
import invoiceaggregator.testing.Workload;
import invoiceaggregator.testing.Workload.Row;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.UUID;

/**
 * What the console asks of the REST API, on the large store while more is read into it. Each time
 * runs from sending the request to the answer's last byte. Reports and reconciliations, which read
 * every entry by design, are not among the questions.
 */
final class Searches {
  private static final int MOST_MILLIS = 200;
  private static final int PAUSE_MILLIS = 25;
  private static final int HELD = 100;

  /** The answer must contain {@code expected}. That is blank where a page may rightly be empty. */
  private record Question(String name, String path, String expected, List<Double> millis) {
    Question(String name, String path, String expected) {
      this(name, path, expected, new ArrayList<>());
    }
  }

  private final Bench bench;
  private final Growth growth;
  private final String password = UUID.randomUUID().toString();
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private String api;

  Searches(Bench bench, Growth growth) {
    this.bench = bench;
    this.growth = growth;
  }

  void run() throws Exception {
    Workload stored = growth.sequential().workload();
    Workload more =
        bench.workload(1_000_000).withNumbers(stored.numbers()).withSeed(bench.seed + 1);
    try (Trial trial = growth.sequential().trial();
        Input conflicts = Input.of(bench, Format.CSV, HELD, 1, n -> corrected(stored.row(n)));
        Input input = Input.of(bench, more)) {
      Sum before = Trial.sum(trial.status(), "aggregated");
      api = trial.url() + "/api";
      long started = System.currentTimeMillis();
      trial.set("console.password", password).drop(conflicts).start();
      trial.awaitRead(1, started);
      List<Question> questions = questions(stored);
      // A first round loads the classes, and is not counted.
      for (Question question : questions) {
        get(question.path());
      }

      long since = System.currentTimeMillis();
      trial.drop(input);
      do {
        for (Question question : questions) {
          ask(question);
          Thread.sleep(PAUSE_MILLIS);
        }
      } while (trial.batchesRead(since) < more.files());
      trial.stop();

      JsonNode status = trial.status();
      assertThat(Trial.sum(status, "open").plus(Trial.sum(status, "aggregated")))
          .isEqualTo(before.plus(input.sum()));
      assertThat(Trial.sum(status, "held")).isEqualTo(conflicts.sum());
      bench.table.figure(
          text("Intake during the questions below, on a store of %,d entries", before.count()),
          Table.rate(more.entries() / trial.intakeSeconds(since)));
      questions.forEach(this::report);
    }
  }

  private static Row corrected(Row row) {
    BigDecimal doubled = row.amount().add(row.amount()).add(new BigDecimal("0.001"));
    return new Row(row.invoiceId(), row.companyId(), row.invoiceDate(), doubled, row.description());
  }

  private List<Question> questions(Workload stored) throws Exception {
    Row row = stored.row(stored.entries() / 2);
    String company = "company=" + row.companyId();
    String invoice = "invoice=" + row.invoiceId();
    JsonNode entry =
        new ObjectMapper().readTree(get("/search?state=aggregated&" + invoice).body()).required(0);
    assertThat(new BigDecimal(entry.required("amount").asText())).isEqualTo(row.amount());
    String batch = entry.required("batchId").asText();
    String aggregate = entry.required("aggregateId").asText();
    String anEntry = "\"entryId\"";
    String link = get("/search").headers().firstValue("Link").orElseThrow();
    String nextPage = "/search" + link.substring(link.indexOf('?'), link.indexOf('>'));
    return List.of(
        new Question("Status", "/status", "aggregated"),
        new Question("Overview", "/overview", "activity"),
        new Question("Open groups", "/groups", ""),
        new Question("Open groups of a company", "/groups?" + company, ""),
        new Question("Batches", "/batches", "batchId"),
        new Question("Delivered aggregates", "/deliveries?state=delivered", "aggregateId"),
        new Question("Pending deliveries", "/deliveries?state=pending", ""),
        new Question("Blocked deliveries", "/deliveries?state=blocked", "[]"),
        new Question("Held entries with their conflicts", "/conflicts?state=held", "mayCorrect"),
        new Question("Rejected entries", "/conflicts?state=rejected", "[]"),
        new Question("Search for the newest entries", "/search", anEntry),
        new Question("Search, next page", nextPage, anEntry),
        new Question("Search by company", "/search?" + company, row.companyId()),
        new Question(
            "Search by part of a company's name",
            "/search?company=" + row.companyId().substring(2),
            row.companyId()),
        new Question("Search by invoice number", "/search?" + invoice, row.invoiceId()),
        new Question("Search for an unknown number", "/search?invoice=UNKNOWN-1", "[]"),
        new Question("Search by company and number", "/search?" + company + "&" + invoice, anEntry),
        new Question("Search by batch", "/search?batch=" + batch, anEntry),
        new Question(
            "Search by company and batch", "/search?" + company + "&batch=" + batch, anEntry),
        new Question("Search for open entries", "/search?state=open", ""),
        new Question("Search for aggregated entries", "/search?state=aggregated", anEntry),
        new Question("Search for duplicates", "/search?state=duplicate", anEntry),
        new Question("Search by company and state", "/search?state=duplicate&" + company, ""),
        new Question(
            "Trace of an entry", "/trace/" + entry.required("entryId").asText(), aggregate),
        new Question("Trace of a batch", "/trace/" + batch, "timeline"),
        new Question("Trace of an aggregate", "/trace/" + aggregate, row.companyId()));
  }

  private void ask(Question question) throws Exception {
    long began = System.nanoTime();
    String answer = get(question.path()).body();
    question.millis().add(1e3 * Bench.secondsSince(began));
    assertThat(answer).as(question.name()).contains(question.expected());
  }

  private HttpResponse<String> get(String path) throws Exception {
    String login = Base64.getEncoder().encodeToString(("admin:" + password).getBytes(UTF_8));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(api + path))
            .header("Authorization", "Basic " + login)
            .build();
    HttpResponse<String> response = client.send(request, HttpResponse.BodyHandlers.ofString());
    assertThat(response.statusCode()).as("%s: %s", path, response.body()).isEqualTo(200);
    return response;
  }

  private void report(Question question) {
    double median = Bench.median(question.millis(), millis -> millis);
    double worst = Collections.max(question.millis());
    bench.table.target(
        question.name(),
        text("worst of %d: %.0f ms; median %.0f ms", question.millis().size(), worst, median),
        "under " + MOST_MILLIS + " ms",
        worst < MOST_MILLIS);
  }
}
