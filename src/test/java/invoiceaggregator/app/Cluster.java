package invoiceaggregator.app;

import static invoiceaggregator.testing.Home.await;
import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Jar;
import invoiceaggregator.testing.Ports;
import invoiceaggregator.testing.Postgres;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.UserDb;
import invoiceaggregator.testing.Workload;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** Three real nodes on a PostgreSQL of their own. Two share their folders, and one has its own. */
final class Cluster implements AutoCloseable {
  private static final String TOKEN = "cluster-test-token";

  /** A process, and where it lives. */
  record Member(Path home, Path folders, int port, Jar jar, Jar.Running process) {
    String id() throws IOException {
      return Files.readString(home.resolve("data/node-1.lock"));
    }
  }

  final Postgres postgres = Postgres.start();
  final String store = postgres.newDatabase();
  final String staging = postgres.newDatabase();
  final Receiver receiver = Receiver.start();
  final List<Member> members = new ArrayList<>();
  final Path shared;
  final Path own;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  Cluster(Path folder) {
    shared = folder.resolve("shared");
    own = folder.resolve("own");
  }

  /** Starts all at once, on an empty store. */
  void start() {
    new UserDb(staging)
        .run(
            "CREATE TABLE invoice_in (id BIGSERIAL PRIMARY KEY, status TEXT DEFAULT 'NEW', invoice_id TEXT,"
                + " company_id TEXT, invoice_date DATE, amount NUMERIC, currency TEXT)");
    for (Path folders : List.of(shared, shared, own)) {
      Path home = folders.equals(own) ? own : own.resolveSibling("home" + members.size());
      int port = Ports.free();
      Jar jar =
          Jar.in(home)
              .jvmOptions("-Xmx256m")
              .set("invoices.database.url", store)
              .set("invoices.inbox.directory", folders.resolve("inbox"))
              .set("invoices.archive.directory", folders.resolve("archive"))
              .set("invoices.rejected.directory", folders.resolve("rejected"))
              .set("invoices.delivery.file.directory", shared.resolve("outbox"))
              .set("invoices.delivery.http.url", receiver.url())
              .set("invoices.staging.url", staging)
              .set("invoices.staging.table", "invoice_in")
              .set("invoices.intake.token", TOKEN)
              .set("invoices.intake.slice-size", 200)
              .set("invoices.inbox.settle", "0")
              .set("invoices.completion.timeout", "1h")
              .set("invoices.console.port", port);
      home.toFile().mkdirs();
      members.add(new Member(home, folders, port, jar, jar.start("run")));
    }
    members.forEach(member -> member.process.awaitLog("Started:"));
  }

  void stage(List<Workload.Row> rows) throws SQLException {
    try (Connection erp = DriverManager.getConnection(staging);
        var insert =
            erp.prepareStatement(
                "INSERT INTO invoice_in (invoice_id, company_id, invoice_date, amount, currency) VALUES (?, ?, ?, ?, 'EUR')")) {
      for (Workload.Row row : rows) {
        insert.setString(1, row.invoiceId());
        insert.setString(2, row.companyId());
        insert.setObject(3, row.invoiceDate());
        insert.setBigDecimal(4, row.amount());
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  /** Posts as a sender should: again, with the same key, for as long as the answer is 503. */
  CompletableFuture<Void> post(Member member, String key, String csv) {
    var request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + member.port + "/api/entries"))
            .headers(
                "Authorization",
                "Bearer " + TOKEN,
                "Content-Type",
                "text/csv",
                "Idempotency-Key",
                key)
            .POST(BodyPublishers.ofString(csv))
            .build();
    return CompletableFuture.runAsync(
        () -> {
          HttpResponse<String> answer =
              await()
                  .pollInterval(Duration.ofMillis(200))
                  .until(
                      () -> http.send(request, BodyHandlers.ofString()),
                      last -> last.statusCode() != 503);
          assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        },
        task -> new Thread(task).start());
  }

  /** The first value of a query, or null. */
  static String value(String url, String query) {
    List<String> rows = new UserDb(url).rows(query);
    return rows.isEmpty() ? null : rows.get(0);
  }

  String logs() {
    return members.stream()
        .map(member -> member.home + "\n" + member.process.log())
        .collect(Collectors.joining("\n"));
  }

  @Override
  public void close() {
    members.forEach(member -> member.process.close());
    receiver.close();
    postgres.close();
  }
}
