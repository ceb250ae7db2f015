package invoiceaggregator.store;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;

/** SQLite's own consistent copy of a database. */
public final class SqliteCopy {
  private SqliteCopy() {}

  /** The target is empty or missing. */
  public static void write(StoreSettings settings, Path target) {
    // VACUUM cannot run in a transaction, so this is not one of the store's connections.
    try (Connection connection = DriverManager.getConnection(settings.url());
        PreparedStatement copy = connection.prepareStatement("VACUUM INTO ?")) {
      copy.setString(1, target.toString());
      copy.execute();
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }
}
