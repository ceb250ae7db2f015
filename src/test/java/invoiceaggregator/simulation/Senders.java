package invoiceaggregator.simulation;

import com.fasterxml.jackson.databind.ObjectMapper;
import invoiceaggregator.simulation.checker.Row;
import invoiceaggregator.simulation.checker.Step.Send;
import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.UserDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Those who bring rows: by file, by request and by the staging table. */
final class Senders implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path inbox;
  private final Client client;
  private final Connection staging;
  private int stagedRows;

  /** The staging database's address is null if the schedule has no table. */
  Senders(Path inbox, Client client, String stagingUrl) throws SQLException {
    this.inbox = inbox;
    this.client = client;
    if (stagingUrl != null) {
      new UserDb(stagingUrl)
          .run(
              "CREATE TABLE "
                  + Send.TABLE
                  + " (id INTEGER PRIMARY KEY, company_id TEXT, invoice_id TEXT, amount TEXT, currency TEXT,"
                  + " invoice_date TEXT, type TEXT, tag TEXT, handling TEXT, status TEXT)");
    }
    // The user's application is patient with SQLite's one lock.
    this.staging =
        stagingUrl == null
            ? null
            : DriverManager.getConnection(
                stagingUrl + (stagingUrl.startsWith("jdbc:sqlite:") ? "?busy_timeout=60000" : ""));
  }

  void send(Send send) throws IOException, SQLException, InterruptedException {
    List<Map<String, String>> rows = send.rows().stream().map(Row::columns).toList();
    switch (send.source()) {
      case FILE -> Inbox.drop(inbox, send.batch(), csv(rows));
      case POST ->
          client.post(
              "/api/entries?name=" + send.batch(), send.batch(), JSON.writeValueAsString(rows));
      case TABLE -> stage(rows);
    }
  }

  private static String csv(List<Map<String, String>> rows) {
    StringBuilder text = new StringBuilder(String.join(",", rows.get(0).keySet()) + "\n");
    rows.forEach(row -> text.append(String.join(",", row.values())).append('\n'));
    return text.toString();
  }

  private synchronized void stage(List<Map<String, String>> rows) throws SQLException {
    try (PreparedStatement insert =
        staging.prepareStatement(
            "INSERT INTO " + Send.TABLE + " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 'NEW')")) {
      for (Map<String, String> row : rows) {
        int column = 1;
        insert.setInt(column++, ++stagedRows);
        for (String value : row.values()) {
          insert.setString(column++, value);
        }
        insert.executeUpdate();
      }
    }
  }

  /** Whether every file has been archived and every staged row marked. */
  synchronized boolean allTaken() throws IOException, SQLException {
    // In the order in which files move.
    if (hasFiles(inbox) || hasFiles(inbox.resolve(".taken"))) {
      return false;
    }
    if (staging == null) {
      return true;
    }
    try (Statement query = staging.createStatement();
        ResultSet unread =
            query.executeQuery("SELECT 1 FROM " + Send.TABLE + " WHERE status = 'NEW'")) {
      return !unread.next();
    }
  }

  private static boolean hasFiles(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.anyMatch(file -> !file.getFileName().toString().startsWith("."));
    }
  }

  @Override
  public void close() throws SQLException {
    if (staging != null) {
      staging.close();
    }
  }
}
