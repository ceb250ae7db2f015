package invoiceaggregator.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.UserDb;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A staging table of invoices, and its rows. */
final class Staged {
  static final String TABLE =
      "CREATE TABLE staged (id INTEGER PRIMARY KEY, company_id VARCHAR(40), invoice_id VARCHAR(40),"
          + " amount DECIMAL(18, 2), invoice_date DATE, note VARCHAR(40), status VARCHAR(8))";

  private Staged() {}

  static Home polling(Home home, UserDb db) {
    return home.set("staging.url", db.url())
        .set("staging.table", "staged")
        .set("staging.poll-interval", "20ms");
  }

  static String row(int id, String invoice, String amount) {
    return "INSERT INTO staged VALUES (%d, 'C1', '%s', %s, '2026-12-31', 'at %1$d', 'NEW')"
        .formatted(id, invoice, amount);
  }

  /** Rows of 1.25 each, for seven companies. */
  static String rows(int count) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(n -> "(%d, 'C%d', 'A-%1$d', 1.25, '2026-12-31', NULL, 'NEW')".formatted(n, n % 7))
        .collect(Collectors.joining(",", "INSERT INTO staged VALUES ", ""));
  }

  static void awaitRows(UserDb db, String query, String... expected) {
    Home.await().untilAsserted(() -> assertThat(db.rows(query)).containsExactly(expected));
  }

  static void awaitStatuses(UserDb db, String... expected) {
    awaitRows(db, "SELECT status FROM staged ORDER BY id", expected);
  }
}
