package invoiceaggregator.testing;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A home's store, reached past the product. */
public final class Sql {
  private Sql() {}

  public static Connection connect(Home home) throws SQLException {
    String url = home.settings().text("database.url");
    return DriverManager.getConnection(
        url != null ? url : "jdbc:sqlite:" + home.folder.resolve("data/invoices.db"));
  }

  public static long rows(Home home, String tableAndCondition) {
    return number(home, "SELECT count(*) FROM " + tableAndCondition);
  }

  public static long number(Home home, String query) {
    return Unchecked.get(
        () -> {
          try (Connection connection = connect(home);
              Statement statement = connection.createStatement();
              ResultSet count = statement.executeQuery(query)) {
            count.next();
            return count.getLong(1);
          }
        });
  }
}
