package invoiceaggregator.store;

import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Sql;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.flywaydb.core.Flyway;

/** The store in format 1 that is kept with the tests. One text serves both databases. */
final class Dump {
  private static final Path FOLDER = Path.of("src/test/resources/format-1");
  static final Path SCHEMA = FOLDER.resolve("V1__store.sql");
  private static final Path ROWS = FOLDER.resolve("rows.sql");
  private static final Path AGGREGATES = FOLDER.resolve("aggregates.txt");
  private static final String BETWEEN_AGGREGATES = "----\n";
  private static final String END = ";\n";

  private Dump() {}

  /** The documents that the store had delivered to its file sink. */
  static List<String> aggregates() throws IOException {
    return List.of(Files.readString(AGGREGATES).split(BETWEEN_AGGREGATES, -1));
  }

  static void load(Home home) throws IOException, SQLException {
    Path file = Files.createDirectories(home.folder.resolve("data")).resolve("invoices.db");
    String url = home.settings().text("database.url");
    boolean postgres = url != null;
    Flyway.configure()
        .dataSource(postgres ? url : "jdbc:sqlite:" + file, null, null)
        .locations("filesystem:" + FOLDER)
        .table("invoices_schema_history")
        .placeholders((postgres ? new PostgresDialect() : new SqliteDialect(file)).schemaWords())
        .load()
        .migrate();
    String rows = Files.readString(ROWS);
    if (postgres) {
      rows = rows.replaceAll("X'(\\p{XDigit}*)'", "'\\\\x$1'");
      rows += "ALTER TABLE batch ALTER id RESTART 100; ALTER TABLE event ALTER id RESTART 1000;";
    }
    try (Connection connection = Sql.connect(home);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate(rows);
    }
  }

  /** Dumps the SQLite store of a stopped service. */
  static void write(Home home) throws IOException, SQLException {
    Files.createDirectories(FOLDER);
    Files.copy(
        Path.of("src/main/resources/db/migration/V1__store.sql"),
        SCHEMA,
        StandardCopyOption.REPLACE_EXISTING);
    StringBuilder sql = new StringBuilder("DELETE FROM control" + END);
    try (Connection connection = Sql.connect(home);
        Statement statement = connection.createStatement()) {
      statement.executeUpdate("DELETE FROM control WHERE name = 'callback key'");
      for (String table :
          texts(
              statement,
              "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT LIKE '%history'")) {
        String values =
            String.join(
                " || ', ' || ",
                texts(
                    statement,
                    "SELECT 'quote(' || name || ')' FROM pragma_table_info('" + table + "')"));
        for (String row : texts(statement, "SELECT " + values + " FROM " + table)) {
          sql.append("INSERT INTO ")
              .append(table)
              .append(" VALUES (")
              .append(row)
              .append(")" + END);
        }
      }
    }
    Files.writeString(ROWS, sql);
    List<String> documents = new ArrayList<>();
    for (File file :
        home.folder
            .resolve("outbox")
            .toFile()
            .listFiles((folder, name) -> name.endsWith(".json"))) {
      documents.add(Files.readString(file.toPath()));
    }
    Files.writeString(AGGREGATES, String.join(BETWEEN_AGGREGATES, documents));
  }

  private static List<String> texts(Statement statement, String query) throws SQLException {
    List<String> texts = new ArrayList<>();
    try (ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        texts.add(rows.getString(1));
      }
    }
    return texts;
  }
}
