package invoiceaggregator.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Sum;
import invoiceaggregator.testing.UserDb;
import invoiceaggregator.testing.UserDb.Brand;
import invoiceaggregator.testing.Workload;
import invoiceaggregator.testing.Workload.Row;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.UUID;

/** The intake's rate with the same entries in each format and through each source, under run. */
final class Interfaces {
  private static final int FILES = 4;

  private final Bench bench;
  private final Workload workload;

  Interfaces(Bench bench) {
    this.bench = bench;
    this.workload = bench.workload(200_000);
  }

  void run() throws Exception {
    Table table = bench.table;
    double csv = files(Format.CSV);
    table.figure(Table.text("CSV, intake of %,d entries", workload.entries()), Table.rate(csv));
    table.share("JSON Lines against CSV", files(Format.JSON_LINES), csv, 50);
    table.share("`POST /api/entries` against CSV", posts(), csv, 50);
    table.share("A staging table in PostgreSQL against CSV", staging(Brand.POSTGRES), csv, 50);
    table.share("A staging table in SQLite against CSV", staging(Brand.SQLITE), csv, 50);
    table.share("XML against CSV", files(Format.XML), csv, 25);
    table.share("xlsx against CSV", files(Format.XLSX), csv, 25);
    table.figure(
        "18 columns, semicolons and 1.234,56 against CSV's 6 columns",
        Table.share(files(Format.WIDE_CSV), csv));
  }

  private Input input(Format format) throws IOException {
    return Input.of(bench, format, workload.entries(), FILES, workload::row);
  }

  private double files(Format format) throws Exception {
    try (Input input = input(format);
        Trial trial = new Trial(bench)) {
      double seconds = trial.withoutSettling().intakeOf(input);
      trial.assertCounted(input.sum());
      return workload.entries() / seconds;
    }
  }

  /** The CSV files, one request after another: from sending the first to the last one's answer. */
  private double posts() throws Exception {
    String token = UUID.randomUUID().toString();
    HttpClient client = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    try (Input input = input(Format.CSV);
        Trial trial = new Trial(bench)) {
      trial.set("intake.token", token).start();
      long began = System.nanoTime();
      for (Path file : input.files()) {
        HttpRequest request =
            HttpRequest.newBuilder(URI.create(trial.url() + "/api/entries"))
                .header("Authorization", "Bearer " + token)
                .header("Content-Type", "text/csv")
                .POST(HttpRequest.BodyPublishers.ofFile(file))
                .build();
        HttpResponse<String> answer = client.send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
      }
      double seconds = Bench.secondsSince(began);
      trial.stop();
      trial.assertCounted(input.sum());
      return workload.entries() / seconds;
    }
  }

  /**
   * From when the service has started until the last row is seen to be marked. The poll interval is
   * short only so that no wait for the first poll is in that time.
   */
  private double staging(Brand brand) throws Exception {
    try (Trial trial = new Trial(bench)) {
      UserDb db = brand.create(trial.home.folder);
      fill(db);
      trial.set("staging.url", db.url()).set("staging.table", "staged");
      trial.set("staging.poll-interval", "20ms");
      double seconds;
      try (Connection watcher = db.connect()) {
        String lastIsDone =
            "SELECT count(*) FROM staged WHERE status = 'DONE' AND id = " + workload.entries();
        trial.start();
        long began = System.nanoTime();
        trial.await(() -> Trial.number(watcher, lastIsDone) == 1);
        seconds = Bench.secondsSince(began);
      }
      assertThat(db.rows("SELECT DISTINCT status FROM staged")).containsExactly("DONE");
      trial.stop();
      trial.assertCounted(workload.expected().values().stream().reduce(Input.NOTHING, Sum::plus));
      return workload.entries() / seconds;
    }
  }

  private void fill(UserDb db) throws SQLException {
    db.run(
        "CREATE TABLE staged (id INTEGER PRIMARY KEY, invoice_id VARCHAR(40), company_id VARCHAR(40),"
            + " invoice_date DATE, amount DECIMAL(18, 2), currency CHAR(3), description VARCHAR(40),"
            + " status VARCHAR(8))");
    try (Connection connection = db.connect();
        PreparedStatement insert =
            connection.prepareStatement("INSERT INTO staged VALUES (?, ?, ?, ?, ?, ?, ?, 'NEW')")) {
      connection.setAutoCommit(false);
      for (int n = 0; n < workload.entries(); n++) {
        Row row = workload.row(n);
        insert.setInt(1, n + 1);
        insert.setString(2, row.invoiceId());
        insert.setString(3, row.companyId());
        insert.setObject(4, row.invoiceDate());
        insert.setBigDecimal(5, row.amount());
        insert.setString(6, Workload.CURRENCY);
        insert.setString(7, row.description());
        insert.addBatch();
      }
      insert.executeBatch();
      connection.commit();
    }
    db.run("ANALYZE");
  }
}
