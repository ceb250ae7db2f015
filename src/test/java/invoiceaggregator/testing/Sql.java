package invoiceaggregator.testing;

import java.sql.Connection;
import java.sql.SQLException;

/** A home's store, reached past the product. */
public final class Sql {
  private Sql() {}

  public static Connection connect(Home home) throws SQLException {
    return of(home).connect();
  }

  public static UserDb of(Home home) {
    String url = home.settings().text("database.url");
    return new UserDb(url != null ? url : "jdbc:sqlite:" + home.folder.resolve("data/invoices.db"));
  }

  public static long rows(Home home, String tableAndCondition) {
    return number(home, "SELECT count(*) FROM " + tableAndCondition);
  }

  public static long number(Home home, String query) {
    return Long.parseLong(of(home).rows(query).get(0));
  }
}
