package invoiceaggregator.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import invoiceaggregator.store.Deliveries.Counts;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Sql;
import invoiceaggregator.testing.UserDb;
import invoiceaggregator.testing.UserDb.Brand;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DatabaseSinkTest {
  private static final String HEADER = "companyId,invoiceId,amount,currency\n";
  private static final String HOSTILE = "\u0141'); DROP TABLE x; -- :?total ${body} {{a}} \\";

  @TempDir Path folder;
  private Home home;

  @AfterEach
  void stop() {
    home.close();
  }

  private Home deliveringTo(UserDb db) {
    home = new Home(folder, Database.SQLITE).set("delivery.database.url", db.url());
    return home;
  }

  /** Skips the waits between attempts. */
  private void awaitDeliveries(Predicate<Counts> condition) {
    Home.await()
        .until(
            () ->
                condition.test(
                    home.advance(Duration.ofSeconds(5)).status().deliveries().get("database")));
  }

  @ParameterizedTest
  @EnumSource
  void eachAggregateAndCurrencyHasOneExactRowHoweverOftenItIsDelivered(Brand brand) {
    UserDb db = brand.create(folder);
    String rows = "C,1,12345678901234567890.123456,EUR\nC,2,0.10,EUR\nC,3,-5,JPY\n";
    JsonNode aggregate =
        deliveringTo(db)
            .start()
            .read("a.csv", HEADER + rows.replace("C,", HOSTILE + ","))
            .flush()
            .documents()
            .get(0);
    String id = aggregate.get("aggregateId").asText();
    // As after a crash between the two rows.
    db.run("DELETE FROM invoice_totals WHERE currency = 'JPY'");

    assertThat(home.command("redeliver", id, "--reason", "lost").status()).isZero();
    home.flush();

    String from = " FROM invoice_totals ORDER BY currency";
    assertThat(db.rows("SELECT aggregate_id, company_id, sequence, currency, entry_count" + from))
        .containsExactly(id + " " + HOSTILE + " 1 EUR 2", id + " " + HOSTILE + " 1 JPY 1");
    assertThat(db.rows("SELECT total" + from))
        .map(total -> new BigDecimal(total).stripTrailingZeros().toPlainString())
        .containsExactly("12345678901234567890.223456", "-5");
    String sealedThen = "completed_at = '%s'".formatted(aggregate.get("completedAt").asText());
    assertThat(
            db.rows(
                "SELECT correlation_key FROM invoice_totals WHERE "
                    + (brand == Brand.MARIADB ? sealedThen.replace("Z", "") : sealedThen)))
        .hasSize(2)
        .containsOnly(aggregate.get("key").toString());
  }

  @ParameterizedTest
  @EnumSource
  void aTotalThatTheUsersOwnTableWouldRoundIsBlocked(Brand brand) {
    UserDb db =
        brand
            .create(folder)
            .run(
                "CREATE TABLE own (aggregate_id CHAR(36), currency CHAR(3), company_id TEXT, sequence INT,"
                    + " total DECIMAL(18, 2), entry_count INT, completed_at TIMESTAMP, correlation_key TEXT)");
    deliveringTo(db)
        .set("delivery.database.table", "own")
        .set("correlation", "invoiceId")
        .start()
        .read("a.csv", HEADER + "C1,1,1234567890123.4567,EUR\nC1,2,1,EUR\nC2,2,0.25,EUR\n")
        .command("flush");

    awaitDeliveries(sink -> sink.blocked() == 1 && sink.pending() == 0);

    assertThat(db.rows("SELECT company_id, total FROM own")).containsExactly("null 1.25");
  }

  @Test
  void deliveriesWaitForADatabaseThatIsDown() throws IOException {
    Path volume = folder.resolve("volume");
    UserDb db = Brand.SQLITE.create(volume);
    deliveringTo(db).start().read("a.csv", HEADER + "C1,1,12.30,EUR\n").command("flush");
    UserDb store = Sql.of(home);
    awaitDeliveries(sink -> !store.rows("SELECT id FROM delivery WHERE attempts > 5").isEmpty());
    assertThat(home.outbox().size()).as("other sinks go on").isEqualTo(1);

    Files.createDirectories(volume);

    awaitDeliveries(sink -> sink.delivered() == 1);
    assertThat(db.rows("SELECT company_id, total FROM invoice_totals")).containsExactly("C1 12.30");
  }
}
