package invoiceaggregator.simulation;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import invoiceaggregator.simulation.checker.Outcome.Arrival;
import invoiceaggregator.simulation.checker.Outcome.TotalLine;
import invoiceaggregator.simulation.checker.Setup.Sink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;

/** The far end of the three sinks. */
final class Consumers {
  private final Path outbox;
  private final List<Arrival> arrivals = new ArrayList<>();
  private long moment;

  Consumers(Path outbox) throws IOException {
    this.outbox = Files.createDirectories(outbox);
  }

  synchronized void posted(String id, String document) {
    arrivals.add(new Arrival(Sink.HTTP, ++moment, id, document));
  }

  /**
   * Takes the files away, so that a repeat shows. Done before every commit, it also shows their
   * order: one aggregate is recorded as delivered before its key's next may be written.
   */
  synchronized void emptyOutbox() {
    moment++;
    Path taken = outbox.resolveSibling("consumed.json");
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(outbox, file -> file.toString().endsWith(".json"))) {
      for (Path file : files) {
        String id = file.getFileName().toString().replace(".json", "");
        arrivals.add(
            new Arrival(
                Sink.FILE, moment, id, Files.readString(Files.move(file, taken, ATOMIC_MOVE))));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  synchronized List<Arrival> arrivals() {
    return List.copyOf(arrivals);
  }

  List<TotalLine> totalsFiles() throws IOException {
    List<TotalLine> lines = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(outbox, "totals-*.csv")) {
      for (Path file : files) {
        List<String> text = Files.readAllLines(file);
        for (String line : text.subList(1, text.size())) {
          // Only the key, which comes last, may hold a comma.
          String[] cells = line.split(",", -1);
          lines.add(
              new TotalLine(
                  cells[0],
                  cells[1],
                  Long.parseLong(cells[2]),
                  cells[3],
                  cells[4],
                  Long.parseLong(cells[5])));
        }
      }
    }
    return lines;
  }

  static List<TotalLine> table(String url) throws SQLException {
    List<TotalLine> lines = new ArrayList<>();
    String insertion = url.startsWith("jdbc:sqlite:") ? "rowid" : "xmin::text::bigint";
    try (Connection connection = DriverManager.getConnection(url);
        Statement query = connection.createStatement();
        ResultSet row =
            query.executeQuery(
                "SELECT aggregate_id, company_id, sequence, currency, total, entry_count"
                    + " FROM invoice_totals ORDER BY "
                    + insertion)) {
      while (row.next()) {
        lines.add(
            new TotalLine(
                row.getString(1),
                row.getString(2),
                row.getLong(3),
                row.getString(4),
                row.getString(5),
                row.getLong(6)));
      }
    }
    return lines;
  }
}
