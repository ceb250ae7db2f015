package invoiceaggregator.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Every release must open a store in format 1 and finish its work. Until that format is released,
 * {@code -Dformat.rewrite} writes the dump anew.
 */
class StoredFormatTest {
  private static final Path MIGRATIONS = Path.of("src/main/resources/db/migration");
  private static final String HEADER = "companyId,invoiceId,invoiceDate,amount,currency,note\n";
  private static final String FIRST =
      HEADER
          + "Müller,A-1,2024-12-01,10.00,EUR,Freight\n"
          + "Müller,,2024-12-02,20.00,EUR,No number\n"
          + "C2,B-1,2024-12-03,100.00,EUR,\n"
          + "C2,B-2,2024-12-04,lots,EUR,\n";
  private static final Map<String, Integer> COUNTS =
      Map.of(
          "aggregated",
          4,
          "duplicate",
          1,
          "held",
          1,
          "skipped",
          1,
          "rejected",
          1,
          "open",
          1,
          "waiting",
          1);

  @TempDir Path folder;

  @BeforeAll
  static void rewriteIfAsked(@TempDir Path folder) throws Exception {
    if (!Boolean.getBoolean("format.rewrite")) {
      return;
    }
    try (Receiver receiver = Receiver.start().answer(Receiver.Answer.status(503));
        Receiver service = Receiver.start().answer(Receiver.Answer.json("{\"costCentre\":\"7\"}"));
        Home home = home(folder, Database.SQLITE, receiver, service)) {
      home.set("profiles.p.match", "skipped.csv").set("profiles.p.entry.on-conflict", "skip");
      home.clock.set(Instant.parse("2025-01-15T09:00:00Z"));
      home.start().read("first.csv", FIRST).awaitCount(State.OPEN, 3);
      home.advance(Duration.ofMinutes(5)).awaitCount(State.AGGREGATED, 3);
      home.read(
              "second.csv",
              HEADER + "C2,B-3,2024-12-05,1.50,USD,\nMüller,A-1,2024-12-01,10.00,EUR,\n")
          .awaitCount(State.OPEN, 1);
      home.advance(Duration.ofMinutes(5)).awaitCount(State.AGGREGATED, 4);
      home.read("held.csv", HEADER + "C2,B-1,2024-12-03,120.00,EUR,\n")
          .read("skipped.csv", HEADER + "C2,B-3,2024-12-05,2.50,USD,\n")
          .read("open.csv", HEADER + "Müller,A-2,2024-12-06,3.00,EUR,\n")
          .awaitCount(State.OPEN, 1);
      service.answer(Receiver.Answer.status(503));
      home.read("waiting.csv", HEADER + "C3,C-1,2024-12-07,4.00,EUR,\n");
      Home.await().until(() -> home.status().deliveries().get("file").delivered() == 3);
      home.close();
      Dump.write(home);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aStoreInFormat1IsOpenedAndItsWorkFinished(Database database) throws Exception {
    try (Receiver receiver = Receiver.start();
        Receiver service = Receiver.start();
        Home home = home(folder, database, receiver, service)) {
      Dump.load(home);
      assertThat(home.command("reconcile").status()).isZero();
      JsonNode before = home.command("status", "--json").json();
      COUNTS.forEach(
          (state, count) ->
              assertThat(before.at("/entries/" + state).asInt()).as(state).isEqualTo(count));
      assertThat(before.at("/deliveries/http/pending").asInt()).isEqualTo(3);

      // The same bytes; the same invoice, saved again; and a row that agrees with one without a
      // number.
      Inbox.drop(home.inbox(), "again.csv", FIRST);
      Inbox.drop(
          home.inbox(),
          "saved.csv",
          HEADER + "MÜLLER,a-1,2024-12-01,10.0,EUR,\nMüller,A-9,2024-12-02,20.00,EUR,\n");
      home.runOnce();

      assertThat(home.command("reconcile").status()).isZero();
      JsonNode after = home.command("status", "--json").json();
      assertThat(after.at("/entries/duplicate").asInt()).isEqualTo(5);
      assertThat(after.at("/entries/held").asInt()).isEqualTo(2);
      assertThat(Outbox.at(receiver).documents())
          .extracting(
              sent ->
                  sent.get("companyId").asText()
                      + " "
                      + sent.get("sequence")
                      + " "
                      + sent.get("totals"))
          .containsExactlyInAnyOrder(
              "Müller 1 {\"EUR\":\"30.00\"}",
              "Müller 2 {\"EUR\":\"3.00\"}",
              "C2 1 {\"EUR\":\"100.00\"}",
              "C2 2 {\"USD\":\"1.50\"}",
              "C3 1 {\"EUR\":\"4.00\"}");
      assertThat(receiver.requests())
          .as("the bytes that the file sink got from the earlier release")
          .extracting(Receiver.Request::text)
          .containsAll(Dump.aggregates());
      assertThat(home.outbox().size()).as("only what the file sink lacked").isEqualTo(2);
    }
  }

  @Test
  void aReleasedMigrationNeverChanges() {
    assertThat(MIGRATIONS.resolve(Dump.SCHEMA.getFileName()))
        .as(
            "Add a migration instead; or, before the first release, run this test with -Dformat.rewrite")
        .hasSameTextualContentAs(Dump.SCHEMA);
  }

  @Test
  void theVersionIsThatOfTheLastMigration() {
    assertThat(
            Stream.of(MIGRATIONS.toFile().list())
                .mapToInt(name -> Integer.parseInt(name.substring(1, name.indexOf("__"))))
                .max())
        .hasValue(Schema.VERSION);
  }

  @ParameterizedTest
  @EnumSource
  void aStoreFromANewerReleaseIsRefused(Database database) throws SQLException {
    try (Home home = new Home(folder, database)) {
      home.command("status");
      try (Connection connection = Sql.connect(home);
          Statement statement = connection.createStatement()) {
        statement.execute(
            "INSERT INTO invoices_schema_history"
                + " (installed_rank, version, description, type, script, installed_by, execution_time, success)"
                + " VALUES (99, '99', 'later', 'SQL', 'V99__later.sql', 'test', 1, true)");
      }
      for (Home.Output output : List.of(home.command("status"), home.command("run", "--once"))) {
        assertThat(output.status()).isEqualTo(2);
        assertThat(output.err()).contains("format 99, from a newer release").hasLineCount(1);
      }
    }
  }

  private static Home home(Path folder, Database database, Receiver receiver, Receiver service) {
    return new Home(folder, database)
        .set("delivery.http.url", receiver.url())
        .set("service.url", service.url());
  }
}
