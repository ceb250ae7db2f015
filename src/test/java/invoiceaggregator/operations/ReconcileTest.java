package invoiceaggregator.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Sql;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ReconcileTest {
  /** A statement that damages the store, and what reconcile must then say. */
  private record Damage(String table, String sql, String found) {}

  private static final List<Damage> DAMAGES =
      List.of(
          new Damage(
              "entry_run",
              "DELETE FROM entry_run WHERE company_id = 'B'",
              "3 entries were stored, but 2 are there"),
          new Damage(
              "entry_run",
              "UPDATE entry_run SET documents = (SELECT documents FROM entry_run WHERE company_id = 'C') WHERE company_id = 'B'",
              "is 1 (EUR 2.00), but the entries add up to 1 (EUR 4.00)"),
          new Damage(
              "entry_run",
              "UPDATE entry_run SET documents = substr(documents, 1, 9) WHERE company_id = 'B'",
              "cannot be read"),
          new Damage(
              "entry_run",
              "UPDATE entry_run SET state = 'skipped' WHERE company_id = 'B'",
              "in a group, but not counted"),
          new Damage(
              "entry_group",
              "UPDATE entry_group SET totals = 'EUR 1 2.01' WHERE company_id = 'B'",
              "its total is 1 (EUR 2.01)"),
          new Damage(
              "entry_group",
              "DELETE FROM entry_group WHERE company_id = 'D'",
              "counted, but in no group"),
          new Damage(
              "batch",
              "UPDATE batch SET tally = 'open EUR 3 7.01' WHERE id = 1",
              "B1: its tally of open entries"),
          new Damage("batch", "DELETE FROM batch WHERE id = 2", "belongs to no batch"),
          new Damage(
              "control",
              "UPDATE control SET value = '' WHERE name = 'tally'",
              "running total of aggregated entries"),
          new Damage(
              "counter",
              "UPDATE counter SET value = 7 WHERE name = 'open groups'",
              "open groups is 7, but there are 1"),
          new Damage(
              "counter",
              "DELETE FROM counter WHERE name LIKE 'sealed on%'",
              "aggregates sealed on"),
          new Damage("delivery", "DELETE FROM delivery", "the aggregate has no delivery"),
          new Damage(
              "delivery",
              "UPDATE delivery SET state = 'pending'",
              "deliveries to file is 3, but there are 0"),
          new Damage("service_call", "DELETE FROM service_call", "waiting, but not queued"),
          new Damage("service_call", "UPDATE service_call SET id = 4294967296", "but not waiting"));

  @ParameterizedTest
  @EnumSource
  void findsEveryKindOfDamage(Database database, @TempDir Path folder) throws SQLException {
    Home home = new Home(folder, database);
    try (home) {
      home.start()
          .read("a.csv", "companyId,invoiceId,amount,currency\nA,1,1,EUR\nB,1,2,EUR\nC,1,4,EUR\n")
          .flush();
      home.read("b.csv", "companyId,invoiceId,amount,currency\nA,1,8,EUR\nD,1,16,EUR\n");
    }
    home.fine("release", "--batch", "b.csv");

    try (Connection connection = Sql.connect(home);
        Statement sql = connection.createStatement()) {
      for (Damage damage : DAMAGES) {
        sql.execute("CREATE TABLE saved AS SELECT * FROM " + damage.table);
        assertThat(sql.executeUpdate(damage.sql)).as(damage.sql).isPositive();

        Home.Output output = home.command("reconcile");

        assertThat(output.out()).as(damage.sql + output.err()).contains(damage.found);
        assertThat(output.status()).isEqualTo(1);
        sql.execute("DELETE FROM " + damage.table);
        sql.execute("INSERT INTO " + damage.table + " SELECT * FROM saved");
        sql.execute("DROP TABLE saved");
      }
    }
    JsonNode sound = home.fine("reconcile", "--json").json();
    assertThat(sound.get("ok").asBoolean()).isTrue();
    assertThat(sound.at("/batches/0/money/aggregated/EUR").textValue()).isEqualTo("7.00");
    assertThat(sound.get("money")).isEqualTo(home.command("status", "--json").json().get("money"));
  }
}
