package invoiceaggregator.store;

import invoiceaggregator.store.UserDatabase.Brand;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.AbstractDataSource;
import org.springframework.jdbc.datasource.SmartDataSource;
import org.springframework.jdbc.support.JdbcUtils;

/** The one connection to a staging table, which camel-sql shares so as to be in our transaction. */
final class StagingConnection extends AbstractDataSource implements SmartDataSource {
  private static final int PING_SECONDS = 5;

  private final DataSource database;
  private final Brand brand;
  private final Duration lockTimeout;
  private volatile @Nullable Connection connection;
  private boolean skipsLocked;
  private long watchedVersion;

  StagingConnection(UserDatabase database, Duration lockTimeout) {
    database.mustExist();
    this.database = database;
    this.brand = database.brand;
    this.lockTimeout = lockTimeout;
  }

  /** Connects if need be. The server may have ended a connection that was idle. */
  void open() throws SQLException {
    if (connection != null && connection.isValid(PING_SECONDS)) {
      return;
    }
    drop();
    Connection opened = database.getConnection();
    connection = opened;
    DatabaseMetaData server = opened.getMetaData();
    int version = server.getDatabaseMajorVersion() * 100 + server.getDatabaseMinorVersion();
    skipsLocked =
        brand == Brand.POSTGRES
            || (brand == Brand.MARIADB
                && version
                    >= (server.getDatabaseProductVersion().contains("MariaDB") ? 1006 : 800));
    if (brand == Brand.MARIADB) {
      execute("SET SESSION wait_timeout = %1$s, net_write_timeout = %1$s");
    }
  }

  /** Whether the database has SKIP LOCKED. */
  boolean skipsLocked() {
    return skipsLocked;
  }

  /** Begins a transaction that the server ends if this node freezes, idle or in mid-result. */
  void begin() throws SQLException {
    Connection open = getConnection();
    if (brand == Brand.OTHER) {
      open.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    }
    open.setAutoCommit(false);
    if (brand == Brand.POSTGRES) {
      execute(
          "SELECT set_config(name, '%ss', true) FROM (VALUES ('idle_in_transaction_session_timeout'),"
              + " ('tcp_user_timeout')) s (name) WHERE current_setting(name, true) IS NOT NULL");
    }
  }

  /** For the transaction. Until a table is analysed, PostgreSQL sorts all new rows at each poll. */
  void preferIndexes() throws SQLException {
    if (brand == Brand.POSTGRES) {
      execute("SET LOCAL enable_sort = off; SET LOCAL enable_seqscan = off; SET LOCAL jit = off");
    }
  }

  void watchForChanges() throws SQLException {
    watchedVersion = brand == Brand.SQLITE ? dataVersion() : 0;
  }

  /** Whether others may have committed since {@link #watchForChanges}. Only SQLite can deny it. */
  boolean mayHaveChanged() throws SQLException {
    return brand != Brand.SQLITE || dataVersion() != watchedVersion;
  }

  private long dataVersion() throws SQLException {
    try (Statement statement = getConnection().createStatement();
        ResultSet version = statement.executeQuery("PRAGMA data_version")) {
      version.next();
      return version.getLong(1);
    }
  }

  private void execute(String withTimeout) throws SQLException {
    try (Statement statement = getConnection().createStatement()) {
      statement.execute(withTimeout.formatted(Math.max(1, lockTimeout.toSeconds())));
    }
  }

  /** Commits, if a transaction is open. */
  void commit() throws SQLException {
    getConnection().setAutoCommit(true);
  }

  /** Rolls back and disconnects. */
  void drop() {
    Connection open = connection;
    connection = null;
    try {
      // Some drivers commit when they are closed.
      if (open != null && !open.getAutoCommit()) {
        open.rollback();
      }
    } catch (SQLException expected) {
      // It is broken, so the server rolls back.
    }
    JdbcUtils.closeConnection(open);
  }

  @Override
  public Connection getConnection() throws SQLException {
    Connection open = connection;
    if (open == null) {
      throw new SQLException("The connection to the staging table is closed");
    }
    return open;
  }

  @Override
  public Connection getConnection(String user, String password) throws SQLException {
    return getConnection();
  }

  @Override
  public boolean shouldClose(Connection shared) {
    return false;
  }
}
