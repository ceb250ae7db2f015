package invoiceaggregator.console;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.console.ConsoleSettings.User;
import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Postgres;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Sql;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MonitoringTest {
  private static final String HEADER = "companyId,invoiceId,amount\n";
  private static final String UNREAD = "invoices_oldest_unread_file_age_seconds";

  private final HttpClient client = HttpClient.newHttpClient();
  @TempDir Path folder;

  @Test
  void metricsNeedTheLoginAndShowWhatWaits() throws Exception {
    try (Receiver receiver = Receiver.start();
        Receiver service = Receiver.start();
        Home home = withConsole()) {
      receiver.answer(Receiver.Answer.status(503));
      service.handle(request -> Receiver.Answer.status(request.text().contains("C2") ? 202 : 204));
      home.set("delivery.http.url", receiver.url()).set("service.url", service.url()).start();
      assertThat(get(home, "/metrics", false).statusCode()).isEqualTo(401);
      Home.await().until(() -> get(home, "/health", false).body().equals("{\"status\":\"UP\"}"));
      assertThat(metrics(home)).containsEntry(UNREAD, 0.0);

      home.read("a.csv", HEADER + "C1,A-1,1.00\nC2,A-1,2.00\n").awaitCount(State.OPEN, 1);
      Home.await().until(() -> Sql.rows(home, "service_call WHERE state = 'callback'") == 1);
      home.command("flush");
      home.command("pause");
      Home.await().until(() -> home.status().deliveries().get("file").delivered() == 1);
      Path unread = Inbox.drop(folder.resolve("elsewhere"), "b.csv", HEADER + "C1,A-2,1.00\n");
      Files.setLastModifiedTime(unread, FileTime.fromMillis(1000));
      Files.move(unread, home.inbox().resolve("b.csv"));
      home.advance(Duration.ofHours(1));

      Home.await().until(() -> metrics(home).get(UNREAD) > 0);
      Map<String, Double> metrics = metrics(home);
      assertThat(metrics)
          .containsEntry("invoices_store_up", 1.0)
          .containsEntry("invoices_entries{state=\"aggregated\"}", 1.0)
          .containsEntry("invoices_entries{state=\"waiting\"}", 1.0)
          .containsEntry("invoices_deliveries{sink=\"http\",state=\"pending\"}", 1.0)
          .containsEntry("invoices_paused{part=\"intake\"}", 1.0)
          .containsEntry("invoices_unread_files", 1.0)
          .containsEntry("invoices_oldest_pending_delivery_age_seconds{sink=\"file\"}", 0.0)
          .containsEntry("invoices_oldest_waiting_entry_age_seconds{awaits=\"service\"}", 0.0);
      assertThat(metrics.get("invoices_oldest_pending_delivery_age_seconds{sink=\"http\"}"))
          .isBetween(3600.0, 4000.0);
      assertThat(metrics.get("invoices_oldest_waiting_entry_age_seconds{awaits=\"callback\"}"))
          .isBetween(3600.0, 4000.0);
      assertThat(metrics.get(UNREAD)).as("the age of a backdated file").isLessThan(400);

      String page = Files.readString(Path.of("docs/monitoring.md"));
      assertThat(metrics.keySet().stream().map(series -> series.replaceFirst("\\{.*", "")))
          .as("the metrics that the manual names")
          .containsAll(
              Pattern.compile("\\b(invoices|jvm|process|disk)_\\w+")
                  .matcher(page)
                  .results()
                  .map(MatchResult::group)
                  .toList());
    }
  }

  @Test
  void theApiPurgesAndBacksUpToAPlaceOfItsOwn() throws Exception {
    try (Home home = withConsole().set("retention.ids", "30d").start()) {
      assertThat(post(home, "/api/purge").body()).contains("\"entriesForgotten\":0");
      assertThat(post(home, "/api/backup?file=chosen.db").statusCode()).isEqualTo(400);
      String answer = post(home, "/api/backup").body();
      assertThat(folder.resolve("data/backups").toFile().list())
          .singleElement()
          .matches(answer::contains);
    }
  }

  @Test
  void notReadyWhileTheDatabaseIsDown() throws Exception {
    try (Postgres postgres = Postgres.start();
        Home home = withConsole().set("database.url", postgres.newDatabase()).start()) {
      awaitHealth(home, 200);
      postgres.stop();
      assertThat(get(home, "/health", false).statusCode()).isEqualTo(503);
      assertThat(metrics(home))
          .containsEntry("invoices_store_up", 0.0)
          .containsKey("jvm_threads_live_threads")
          .doesNotContainKey("invoices_open_groups");
      postgres.startAgain();
      awaitHealth(home, 200);
    }
  }

  @Test
  void notReadyWhileTheStoreOnlyReads() {
    AtomicBoolean full = new AtomicBoolean();
    try (Home home = withConsole()) {
      home.commits(
          commit -> {
            if (full.get()) {
              throw new SQLException("The disk is full");
            }
            commit.run();
          });
      awaitHealth(home.start(), 200);
      full.set(true);
      Inbox.drop(home.inbox(), "a.csv", HEADER + "C1,A-1,1.00\n");
      awaitHealth(home, 503);
    }
  }

  @Test
  void aStoreThatHangsIsAskedOnceAndNotWaitedFor() {
    var asked = new AtomicInteger();
    var answer = new CompletableFuture<String>();
    var probe =
        new Probe<>(
            Duration.ofMillis(20),
            () -> {
              asked.incrementAndGet();
              return answer.get();
            });
    Home.await().until(() -> probe.ask().isEmpty() && asked.get() > 0);
    assertThat(probe.ask()).isEmpty();
    assertThat(asked).hasValue(1);
    answer.complete("here");
    Home.await().until(() -> probe.ask().isPresent());
  }

  private Home withConsole() {
    return new Home(folder, Database.SQLITE)
        .set("console.enabled", true)
        .set("console.password", "for-this-test");
  }

  private void awaitHealth(Home home, int status) {
    Home.await().until(() -> get(home, "/health", false).statusCode() == status);
  }

  private Map<String, Double> metrics(Home home) throws IOException, InterruptedException {
    return get(home, "/metrics", true)
        .body()
        .lines()
        .filter(line -> !line.startsWith("#"))
        .collect(
            Collectors.toMap(
                line -> line.substring(0, line.lastIndexOf(' ')),
                line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1))));
  }

  private HttpResponse<String> get(Home home, String path, boolean login)
      throws IOException, InterruptedException {
    return client.send(request(home, path, login).build(), HttpResponse.BodyHandlers.ofString());
  }

  private HttpResponse<String> post(Home home, String path)
      throws IOException, InterruptedException {
    return client.send(
        request(home, path, true).POST(HttpRequest.BodyPublishers.noBody()).build(),
        HttpResponse.BodyHandlers.ofString());
  }

  private static HttpRequest.Builder request(Home home, String path, boolean login) {
    var request = HttpRequest.newBuilder(URI.create(home.service().url() + path));
    return login ? request.headers(Site.basic(new User("admin", "for-this-test", false))) : request;
  }
}
