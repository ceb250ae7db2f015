package invoiceaggregator.app;

import invoiceaggregator.testing.Database;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Collections;

/**
 * A seal takes milliseconds. This trigger holds one in mid-transaction, so that a kill can hit it.
 */
final class SealTrap implements AutoCloseable {
  private static final int SQLITE_BUSY = 5;
  private static final String WHEN_SET = "EXISTS (SELECT 1 FROM trap WHERE lane = NEW.lane)";

  private final Database database;
  private final Connection connection;

  SealTrap(Database database, String url) throws SQLException {
    this.database = database;
    this.connection = DriverManager.getConnection(url);
    execute("CREATE TABLE trap (lane TEXT)");
    if (database == Database.POSTGRES) {
      execute(
          "CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS"
              + " 'BEGIN PERFORM pg_sleep(600) WHERE "
              + WHEN_SET
              + "; RETURN NULL; END'");
      execute("CREATE TRIGGER hold AFTER INSERT ON delivery FOR EACH ROW EXECUTE FUNCTION hold()");
    } else {
      // SQLite cannot sleep, but it can count to a trillion.
      String thousand = "json_each('" + Collections.nCopies(1000, 0) + "')";
      execute(
          "CREATE TRIGGER hold AFTER INSERT ON delivery WHEN "
              + WHEN_SET
              + " BEGIN SELECT count(*) FROM "
              + String.join(", ", Collections.nCopies(4, thousand))
              + "; END");
      execute("PRAGMA busy_timeout = 300");
    }
  }

  /** Holds the next seal as it adds a delivery for this sink. */
  void set(String sink) throws SQLException {
    execute("INSERT INTO trap VALUES ('" + sink + "')");
  }

  boolean hasCaught() throws SQLException {
    if (database == Database.POSTGRES) {
      try (Statement statement = connection.createStatement();
          ResultSet sleeping =
              statement.executeQuery(
                  "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'")) {
        return sleeping.next();
      }
    }
    try {
      execute("BEGIN IMMEDIATE");
      execute("ROLLBACK");
      return false;
    } catch (SQLException e) {
      if (e.getErrorCode() != SQLITE_BUSY) {
        throw e;
      }
      return true;
    }
  }

  void clear() throws SQLException {
    execute("DELETE FROM trap");
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
