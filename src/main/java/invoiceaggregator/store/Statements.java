package invoiceaggregator.store;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;

/** One connection's statements, kept for reuse where the driver does not do that. */
final class Statements {
  /** Works with a statement. */
  interface Use<T> {
    T apply(PreparedStatement statement) throws SQLException;
  }

  private final Connection connection;
  private final int most;
  private final Map<String, PreparedStatement> idle = new HashMap<>();

  Statements(Connection connection, int most) {
    this.connection = connection;
    this.most = most;
  }

  <T> T use(String sql, Use<T> use) throws SQLException {
    // It is taken out while in use, since a query may run again within its own rows.
    PreparedStatement statement = idle.remove(sql);
    statement = statement != null ? statement : connection.prepareStatement(sql);
    boolean kept = false;
    try {
      T result = use.apply(statement);
      statement.clearParameters();
      kept = idle.size() < most && idle.putIfAbsent(sql, statement) == null;
      return result;
    } finally {
      if (!kept) {
        statement.close();
      }
    }
  }

  boolean isClosed() {
    try {
      return connection.isClosed();
    } catch (SQLException e) {
      return true;
    }
  }
}
