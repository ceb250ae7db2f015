package invoiceaggregator.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import invoiceaggregator.app.Settings;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Jar;
import invoiceaggregator.testing.Ports;
import invoiceaggregator.testing.Sum;
import invoiceaggregator.testing.Workload;
import java.io.IOException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;

/**
 * A home for the real jar, which runs in a fresh JVM each time, with a heap limit and no other
 * option. Its times come from the store's own columns, so start-up and polling are in none of them.
 * Closing deletes the home.
 */
final class Trial implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(20);
  private static final long POLL_MILLIS = 50;

  final Home home;
  final Jar jar;
  private final Bench bench;
  private final int port = Ports.free();
  private String database;
  private Connection connection;
  private Jar.Running service;

  Trial(Bench bench) throws IOException {
    this(bench, Bench.HEAP);
  }

  Trial(Bench bench, String heap) throws IOException {
    this.bench = bench;
    home = new Home(bench.newFolder(), Database.SQLITE);
    database = "jdbc:sqlite:" + home.folder.resolve("data/invoices.db");
    jar = Jar.in(home.folder).withoutQuickStart().patience(PATIENCE).jvmOptions(heap);
    jar.jvmOptions(bench.jvmOptions.toArray(String[]::new));
    set("console.port", port);
  }

  /** Sets a key, given without its prefix, for the next start. */
  Trial set(String key, Object value) {
    jar.set("invoices." + key, value);
    home.set(key, value);
    return this;
  }

  /** The wait for files to settle comes before any clock starts, so it would only cost time. */
  Trial withoutSettling() {
    return set("inbox.settle", 0);
  }

  Trial withDefaultSettling() {
    Settings defaults = Settings.load(home.folder, null, Map.of(), Map.of());
    return set("inbox.settle", defaults.required("inbox.settle"));
  }

  Trial on(String databaseUrl) {
    database = databaseUrl;
    return set("database.url", databaseUrl);
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  Trial drop(Input input) throws IOException {
    input.linkInto(jar.inbox());
    return this;
  }

  /** {@code run --once}, which must count or drop every entry and deliver every aggregate. */
  Trial runOnce() throws Exception {
    bench.quietDisk();
    checkLog(jar.run("run", "--once").assertStatus(0).stderr());
    return this;
  }

  /** {@code run}, with its console and JMX statistics. Returns once it has started. */
  Jar.Running start() throws Exception {
    bench.quietDisk();
    return startAtOnce();
  }

  Jar.Running startAtOnce() {
    service = jar.start("run");
    return service.awaitLog("Started: inbox");
  }

  void stop() throws SQLException {
    checkLog(service.terminate().stderr());
    disconnect();
  }

  /** The service outlives a full heap by trying again, which must not pass for fitting. */
  private static void checkLog(String log) {
    assertThat(log).doesNotContain("OutOfMemoryError", "Java heap space");
  }

  /**
   * Reads the input with {@code run}, which leaves the groups open, and gives the intake's time.
   */
  double intakeOf(Input input) throws Exception {
    drop(input);
    long since = System.currentTimeMillis();
    start();
    awaitRead(input.files().size(), since);
    stop();
    return intakeSeconds(since);
  }

  /** Waits until this many batches that were taken since then are read. */
  void awaitRead(int batches, long since) throws Exception {
    await(() -> batchesRead(since) >= batches);
  }

  long batchesRead(long since) throws SQLException {
    return number("SELECT count(*) FROM batch WHERE finished_at > 0 AND received_at >= " + since);
  }

  void awaitDelivered() throws Exception {
    await(
        () ->
            number(
                    "SELECT count(*) WHERE EXISTS (SELECT 1 FROM entry_group WHERE completed_by IS NULL)"
                        + " OR EXISTS (SELECT 1 FROM delivery WHERE state <> 'done')")
                == 0);
  }

  void await(Callable<Boolean> done) throws Exception {
    for (long began = System.nanoTime(); !done.call(); Thread.sleep(POLL_MILLIS)) {
      if (!service.isAlive() || Bench.secondsSince(began) > PATIENCE.toSeconds()) {
        throw new AssertionError("The service has ended or is stuck:\n" + service.log());
      }
    }
  }

  /**
   * From when the first file was taken, before any of its bytes were read, to when the last batch
   * was marked as read, after its last slice's commit. A slice's own time would be too early: it is
   * taken within the transaction.
   */
  double intakeSeconds(long since) throws SQLException {
    return number(
            "SELECT max(finished_at) - min(received_at) FROM batch WHERE received_at >= " + since)
        / 1e3;
  }

  /**
   * From when the first file was taken to when the last delivery was recorded, which is after its
   * file was forced to disk and renamed. Any idle timeout is included.
   */
  double jobSeconds() throws SQLException {
    return number("SELECT (SELECT max(done_at) FROM delivery) - min(received_at) FROM batch") / 1e3;
  }

  /** When the input's one file was marked as read, in milliseconds since 1970; zero until then. */
  long readAt(Input input) throws IOException, SQLException {
    return number(
        "SELECT max(finished_at) FROM batch WHERE name = '"
            + input.files().get(0).getFileName()
            + "'");
  }

  long number(String sql) throws SQLException {
    if (connection == null) {
      connection = DriverManager.getConnection(database);
    }
    return number(connection, sql);
  }

  static long number(Connection connection, String sql) throws SQLException {
    try (var statement = connection.createStatement();
        var rows = statement.executeQuery(sql)) {
      return rows.next() ? rows.getLong(1) : 0;
    }
  }

  JsonNode status() {
    return home.command("status", "--json").json();
  }

  /** Asserts that exactly these entries and this money were counted, and that none was refused. */
  void assertCounted(Sum expected) {
    JsonNode status = status();
    assertThat(sum(status, "open").plus(sum(status, "aggregated")))
        .as("%s", status)
        .isEqualTo(expected);
    assertThat(sum(status, "held").plus(sum(status, "rejected")).count()).as("%s", status).isZero();
  }

  static Sum sum(JsonNode status, String state) {
    return new Sum(
        status.required("entries").required(state).longValue(),
        new BigDecimal(status.path("money").path(state).path(Workload.CURRENCY).asText("0")));
  }

  private void disconnect() throws SQLException {
    if (connection != null) {
      connection.close();
      connection = null;
    }
  }

  @Override
  public void close() throws IOException, SQLException {
    if (service != null) {
      service.kill();
    }
    disconnect();
    FileUtils.deleteDirectory(home.folder.toFile());
  }
}
