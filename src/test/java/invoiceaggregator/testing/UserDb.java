package invoiceaggregator.testing;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** A database of another application's, such as one with a staging table. */
public record UserDb(String url) {
  /** The databases that are tested, for {@code @EnumSource}. */
  public enum Brand {
    SQLITE,
    POSTGRES,
    MARIADB;

    public UserDb create(Path folder) {
      return new UserDb(
          switch (this) {
            case SQLITE -> "jdbc:sqlite:" + folder.resolve("user.db");
            case POSTGRES -> Postgres.shared().newDatabase();
            case MARIADB -> MariaDb.shared().newDatabase();
          });
    }
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(
        url.startsWith("jdbc:sqlite:") ? url + "?busy_timeout=30000" : url);
  }

  /** Runs each statement in a transaction of its own. */
  public UserDb run(String... statements) {
    return Unchecked.get(
        () -> {
          try (var connection = connect();
              var statement = connection.createStatement()) {
            for (String sql : statements) {
              statement.execute(sql);
            }
            return this;
          }
        });
  }

  /** Each row of the result, with a space between its values. */
  public List<String> rows(String query) {
    return Unchecked.get(
        () -> {
          try (var connection = connect();
              var statement = connection.createStatement();
              var result = statement.executeQuery(query)) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
              StringJoiner row = new StringJoiner(" ");
              for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                row.add(result.getString(i));
              }
              rows.add(row.toString());
            }
            return rows;
          }
        });
  }
}
