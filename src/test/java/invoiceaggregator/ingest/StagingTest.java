package invoiceaggregator.ingest;

import static invoiceaggregator.ingest.Staged.TABLE;
import static invoiceaggregator.ingest.Staged.awaitRows;
import static invoiceaggregator.ingest.Staged.awaitStatuses;
import static invoiceaggregator.ingest.Staged.polling;
import static invoiceaggregator.ingest.Staged.row;
import static invoiceaggregator.ingest.Staged.rows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import invoiceaggregator.app.RunOnce.Outcome;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.UserDb;
import invoiceaggregator.testing.UserDb.Brand;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class StagingTest {

  @TempDir Path folder;
  private Home home;

  @BeforeEach
  void makeHome() {
    home = new Home(folder, Database.SQLITE);
  }

  @AfterEach
  void stop() {
    home.close();
  }

  private UserDb staged(Brand brand, String... statements) {
    UserDb db = brand.create(folder).run(TABLE).run(statements);
    polling(home, db);
    return db;
  }

  @ParameterizedTest
  @EnumSource
  void eachRowHasOneStateHoweverOftenItIsRead(Brand brand) {
    UserDb db =
        staged(brand, row(10, "A-1", "12.30"), row(11, "A-2", "NULL"), row(12, "A-3", "0.10"));
    home.start();
    awaitStatuses(db, "DONE", "ERROR", "DONE");

    // As after a crash between our commit and the marks.
    db.run("UPDATE staged SET status = 'NEW'");
    awaitStatuses(db, "DONE", "ERROR", "DONE");
    assertThat(home.status().tally().counts())
        .containsAllEntriesOf(Map.of("received", 3L, "open", 2L, "rejected", 1L));

    // A re-send with a fresh key and timestamp, a lower key, and a reused key.
    db.run(row(13, "A-1", "12.30"), row(1, "A-4", "1.00"));
    db.run("DELETE FROM staged WHERE id = 12", row(12, "A-5", "2.00"));
    awaitStatuses(db, "DONE", "DONE", "ERROR", "DONE", "DONE");
    assertThat(home.status().tally().counts())
        .containsAllEntriesOf(Map.of("received", 6L, "open", 4L, "held", 1L));

    JsonNode aggregate = home.flush().documents().get(0);
    assertThat(aggregate.at("/totals/XXX").asText()).isEqualTo("15.40");
    assertThat(aggregate.at("/entries/0").toString())
        .isEqualTo(
            """
            {"invoiceId":"A-1","amount":"12.30","currency":"XXX","invoiceDate":"2026-12-31",\
            "attributes":{"note":"at 10"},"source":{"batch":"staged","line":10}}""");
  }

  @ParameterizedTest
  @EnumSource
  void runOnceDrainsTheTableInManyPollsAndDeletesAllButBadRows(Brand brand) {
    UserDb db = staged(brand, rows(2500), row(3000, "B-1", "NULL"));
    home.set("staging.delete", true).set("intake.slice-size", 1100);

    assertThat(home.runOnce()).isEqualTo(Outcome.NEEDS_A_PERSON);

    assertThat(db.rows("SELECT id, status FROM staged")).containsExactly("3000 ERROR");
    assertThat(home.command("status", "--json").json().at("/money/aggregated/XXX").asText())
        .isEqualTo("3125.00");
    assertThat(home.outbox().size()).isEqualTo(7);
  }

  @ParameterizedTest
  @EnumSource
  void aViewIsReadAndItsTableMarked(Brand brand) {
    UserDb db =
        brand
            .create(folder)
            .run(
                "CREATE TABLE head (ref VARCHAR(9) PRIMARY KEY, supplier VARCHAR(9), invoice_no VARCHAR(9), sent INTEGER)",
                "CREATE TABLE line (ref VARCHAR(9), amount DECIMAL(9, 2))",
                "INSERT INTO head VALUES ('a', 'C1', 'A-0', NULL), ('b', 'C1', 'A-1', NULL), ('c''c', 'C1', 'A-2', NULL)",
                "INSERT INTO line VALUES ('b', 1.50), ('b', 2.00), ('b', 2.00), ('c''c', NULL), ('c''c', 4.00)",
                "CREATE VIEW staged AS SELECT h.ref, supplier, invoice_no, amount FROM head h JOIN line l ON l.ref = h.ref");
    polling(home, db)
        .set("staging.update-table", "head")
        .set("staging.key-column", "ref")
        .set("staging.status-column", "sent")
        .set("staging.new-value", "")
        .set("staging.done-value", "1")
        .set("staging.error-value", "9")
        // The row that the view hides must not stand in the way of the others.
        .set("intake.slice-size", 1);

    assertThat(home.runOnce()).isEqualTo(Outcome.NEEDS_A_PERSON);

    assertThat(db.rows("SELECT sent FROM head ORDER BY ref")).containsExactly("null", "1", "9");
    JsonNode status = home.command("status", "--json").json();
    assertThat(status.at("/entries/received").asInt()).isEqualTo(5);
    assertThat(status.at("/money/aggregated/XXX").asText()).isEqualTo("7.50");
    assertThat(status.at("/money/held/XXX").asText()).isEqualTo("2.00");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void rowsThatAreLockedOrNotYetCommittedAreReadLater(Brand brand) throws SQLException {
    UserDb db = staged(brand, row(2, "A-2", "1"), row(3, "A-3", "1"));
    try (var other = db.connect();
        var statement = other.createStatement()) {
      other.setAutoCommit(false);
      statement.execute(row(1, "A-1", "1"));
      statement.execute("UPDATE staged SET amount = 5 WHERE id = 2");
      home.start();
      awaitStatuses(db, "NEW", "DONE");
      other.commit();
    }
    awaitStatuses(db, "DONE", "DONE", "DONE");
    assertThat(home.status().tally().of(State.OPEN).money()).isEqualTo(Map.of("XXX", "7.00"));
  }

  @ParameterizedTest
  @EnumSource
  void theTableMayBeInOurOwnStore(Database database) {
    home = new Home(folder, database);
    if (database == Database.SQLITE) {
      home.set("database.url", "jdbc:sqlite:" + folder.resolve("both.db"));
    }
    UserDb db = new UserDb(home.settings().required("database.url")).run(TABLE, rows(300));

    assertThat(polling(home, db).set("intake.slice-size", 100).runOnce()).isEqualTo(Outcome.DONE);

    assertThat(db.rows("SELECT status, count(*) FROM staged GROUP BY status"))
        .containsExactly("DONE 300");
    assertThat(home.outbox().size()).isEqualTo(7);
  }

  @ParameterizedTest
  @EnumSource
  void twoNodesShareOneTable(Brand brand) {
    UserDb db = brand.create(folder).run(TABLE);
    home = polling(new Home(folder.resolve("a"), Database.POSTGRES), db);
    try (Home other = polling(new Home(folder.resolve("b"), Database.SQLITE), db)) {
      other.set("database.url", home.settings().required("database.url"));
      List.of(home, other).forEach(node -> node.set("intake.slice-size", 100).start());

      db.run(rows(2000));

      awaitRows(db, "SELECT status, count(*) FROM staged GROUP BY status", "DONE 2000");
      assertThat(home.status().tally().counts())
          .containsAllEntriesOf(Map.of("received", 2000L, "open", 2000L));
    }
  }

  @Test
  void aPausedIntakeLeavesTheRowsNew() {
    UserDb db = staged(Brand.SQLITE, row(1, "A-1", "1"));
    home.command("pause");
    home.runOnce();
    assertThat(db.rows("SELECT status FROM staged")).containsExactly("NEW");

    home.start().command("resume");

    awaitStatuses(db, "DONE");
  }

  @Test
  void aBadRowThatIsPutRightReplacesItsRejectedEntry() {
    UserDb db = staged(Brand.SQLITE, row(1, "A-1", "NULL"), row(2, "A-1", "3"));
    home.start();
    awaitStatuses(db, "ERROR", "DONE");
    db.run(row(3, "A-1", "4"));
    awaitStatuses(db, "ERROR", "DONE", "DONE");
    assertThat(home.count(State.REJECTED)).as("other lines do not replace it").isEqualTo(1);

    db.run("UPDATE staged SET amount = 2, status = 'NEW' WHERE id = 1");

    awaitStatuses(db, "DONE", "DONE", "DONE");
    assertThat(home.status().tally().counts())
        .containsAllEntriesOf(Map.of("open", 3L, "rejected", 0L, "skipped", 1L));
  }

  @Test
  void withdrawnRowsCountWhenTheyAreMadeNewAgain() {
    UserDb db = staged(Brand.SQLITE, row(1, "A-1", "3"));
    home.set("input.currency", "USD").runOnce();
    home.command("withdraw", "B1", "--reason", "wrong currency");
    db.run("UPDATE staged SET status = 'NEW'");

    home.set("input.currency", "EUR").runOnce();

    assertThat(home.command("status", "--json").json().at("/money/aggregated").toString())
        .isEqualTo("{\"EUR\":\"3.00\",\"USD\":\"0.00\"}");
  }

  @Test
  void aBadRowCountsOnceOtherSettingsCanReadIt() {
    UserDb db = staged(Brand.SQLITE, row(1, "A-1", "'1,234'"));
    home.start();
    awaitStatuses(db, "ERROR");

    home.set("input.decimal-separator", "point").restart();
    db.run("UPDATE staged SET status = 'NEW'");

    awaitStatuses(db, "DONE");
    assertThat(home.status().tally().of(State.OPEN).money()).isEqualTo(Map.of("XXX", "1234.00"));
  }

  @Test
  void marksAreRolledBackIfTheSliceIsNotCommitted() {
    // A sequence counts what is rolled back too.
    staysNewWhileTheStoreRefuses(
        staged(
            Brand.POSTGRES,
            "CREATE SEQUENCE marks",
            "ALTER TABLE staged ADD CHECK (status = 'NEW' OR nextval('marks') > 0)"),
        "SELECT last_value FROM marks");
  }

  @Test
  void aTableWithoutTransactionsIsMarkedOnlyAfterTheCommit() {
    // After each failed poll the service connects anew.
    staysNewWhileTheStoreRefuses(
        staged(Brand.MARIADB, "ALTER TABLE staged ENGINE = MyISAM"),
        "SELECT min(id) FROM information_schema.processlist WHERE db = database()");
  }

  private void staysNewWhileTheStoreRefuses(UserDb db, String countOfTries) {
    UserDb store = new UserDb("jdbc:sqlite:" + folder.resolve("store.db"));
    home.set("database.url", store.url()).start();
    db.run(row(1, "A-1", "3"));
    awaitStatuses(db, "DONE");
    store.run("CREATE TRIGGER refuse BEFORE INSERT ON slice BEGIN SELECT RAISE(ABORT, 'no'); END");
    long before = Long.parseLong(db.rows(countOfTries).get(0));

    db.run(row(2, "A-2", "3"));

    Home.await().until(() -> Long.parseLong(db.rows(countOfTries).get(0)) > before + 1);
    assertThat(db.rows("SELECT status FROM staged WHERE id = 2")).containsExactly("NEW");
    store.run("DROP TRIGGER refuse");
    awaitStatuses(db, "DONE", "DONE");
    assertThat(home.count(State.OPEN)).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({"invoice_id, note, K-1", "invoiceno, reference, K-1", "invoice_id, invoice_no, A-1"})
  void theKeyIsTheInvoiceNumberIfItAloneIsCalledOne(String key, String other, String number) {
    UserDb db =
        Brand.SQLITE
            .create(folder)
            .run(
                "CREATE TABLE staged (%s, %s, companyid, amount, status)".formatted(key, other),
                "INSERT INTO staged VALUES ('K-1', 'A-1', 'C1', 5, 'NEW')");

    polling(home, db).set("staging.key-column", key).runOnce();

    assertThat(home.outbox().documents().get(0).at("/entries/0/invoiceId").asText())
        .isEqualTo(number);
  }

  @Test
  void anyOtherKeyIsAColumnOnlyWhereASettingAsksForIt() {
    UserDb db =
        Brand.SQLITE
            .create(folder)
            .run(
                "CREATE TABLE staged (our_ref TEXT, company_id TEXT, amount REAL, status TEXT)",
                "INSERT INTO staged VALUES ('K-1', 'C1', 0.1 + 0.2, 'NEW'), (NULL, 'C1', 5, 'NEW')");
    polling(home, db).set("staging.key-column", "our_ref").runOnce();
    db.run("INSERT INTO staged VALUES ('K-2', 'C2', 1, 'NEW')");
    home.set("input.columns.invoice-id", "ourRef").runOnce();

    assertThat(db.rows("SELECT status FROM staged")).containsExactly("DONE", "ERROR", "DONE");
    assertThat(home.outbox().documents())
        .map(aggregate -> aggregate.at("/entries/0"))
        .map(
            entry ->
                List.of(entry.at("/invoiceId"), entry.at("/amount"), entry.at("/source/part"))
                    .toString())
        .containsExactlyInAnyOrder("[, \"0.30\", \"K-1\"]", "[\"K-2\", \"1.00\", \"K-2\"]");
  }

  @Test
  void postgresTypesAndQuotedNamesAreRead() {
    UserDb db =
        Brand.POSTGRES
            .create(folder)
            .run(
                "CREATE TYPE step AS ENUM ('NEW', 'DONE', 'ERROR')",
                "CREATE TABLE \"In Box\" (\"Id\" uuid DEFAULT gen_random_uuid(), company_id int, amount money,"
                    + " invoice_date timestamptz, scan bytea, more jsonb, status step DEFAULT 'NEW')",
                "INSERT INTO \"In Box\" VALUES (DEFAULT, 7, 1234.56, '2026-12-30 12:00Z', 'ab', '{\"a\": 1}')");
    polling(home, db).set("staging.table", "public.\"In Box\"").set("staging.key-column", "\"Id\"");

    assertThat(home.runOnce()).isEqualTo(Outcome.DONE);

    assertThat(db.rows("SELECT status FROM \"In Box\"")).containsExactly("DONE");
    JsonNode entry = home.outbox().documents().get(0).at("/entries/0");
    assertThat(entry.get("amount").asText()).isEqualTo("1234.56");
    assertThat(entry.get("invoiceDate").asText()).startsWith("2026-12-3").hasSize(10);
    assertThat(entry.at("/attributes/scan").asText()).isEqualTo("YWI=");
  }

  @Test
  void theDriverDoesNotLogAMistypedUrl() {
    ByteArrayOutputStream log = new ByteArrayOutputStream();
    StreamHandler handler = new StreamHandler(log, new SimpleFormatter());
    Logger.getLogger("").addHandler(handler);
    try {
      polling(home, new UserDb("jdbc:postgresql://localhost?password=secret"));
      assertThatThrownBy(home::start).hasMessageContaining("invoices.staging.url");
    } finally {
      Logger.getLogger("").removeHandler(handler);
      handler.close();
    }
    assertThat(log.toString(UTF_8)).doesNotContain("secret");
  }

  @ParameterizedTest
  @CsvSource({
    "staging.table, staged; DROP TABLE staged, invoices.staging.table is",
    "staging.key-column, id or 1=1, invoices.staging.key-column is",
    "staging.status-column, id, that is the key column",
    "staging.done-value, new, must differ from invoices.staging.new-value",
    "staging.url, jdbc:unheard-of:x;password=secret, put any other's jar into",
  })
  void aWrongSettingIsNamedAtTheStart(String key, String value, String message) {
    staged(Brand.SQLITE);
    assertThatThrownBy(() -> home.set(key, value).start())
        .isInstanceOf(SettingException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("secret");
  }
}
