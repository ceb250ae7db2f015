package invoiceaggregator.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.UserDb;
import invoiceaggregator.testing.UserDb.Brand;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.jdbc.core.JdbcTemplate;

/** What others may do between a poll's reading and its marking. */
class StagingTableTest {
  private static final String STATUSES = "SELECT status FROM staged ORDER BY id, amount";

  @TempDir Path folder;

  private UserDb filled(Brand brand) {
    return brand
        .create(folder)
        .run(
            "CREATE TABLE staged (id INT, amount INT, status VARCHAR(8))",
            "CREATE INDEX by_id ON staged (id)",
            "INSERT INTO staged VALUES (1, 10, 'NEW'), (2, 20, 'NEW'), (3, 30, 'NEW')");
  }

  private StagingTable table(UserDb db, int lockSeconds) throws IOException {
    return new StagingTable(
        new UserDatabase(new StoreSettings(db.url(), null, null), "staging.url", folder, "node"),
        new StagingSettings(
            "staged",
            null,
            "id",
            "status",
            "NEW",
            "DONE",
            "ERROR",
            false,
            Duration.ofSeconds(lockSeconds)));
  }

  private static List<StagingRow> read(StagingTable table, int most) throws SQLException {
    table.open();
    table.begin(null, most);
    return new JdbcTemplate(table.dataSource())
        .query(table.query("SELECT * FROM staged"), table::bind, table.rowMapper());
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void aFrozenNodeLosesItsRowsAndCannotMarkThem(Brand brand) throws Exception {
    UserDb db = filled(brand);
    try (StagingTable frozen = table(db, 3);
        StagingTable other = table(db, 60)) {
      other.open();
      try (StagingTable busy = table(db, 60)) {
        assertThat(read(busy, 10)).hasSize(3);
        assertThat(read(other, 10)).isEmpty();
        busy.end();
      }
      List<StagingRow> rows = read(frozen, 10);

      Home.await()
          .untilAsserted(
              () -> {
                other.end();
                assertThat(read(other, 10)).isEqualTo(rows).hasSize(3);
              });

      assertThatThrownBy(() -> frozen.mark(rows, Set.of())).isInstanceOf(SQLException.class);
    }
  }

  @Test
  void whereRowsAreNotLockedOneThatChangesStaysNew() throws Exception {
    UserDb db = filled(Brand.SQLITE);
    try (StagingTable table = table(db, 60)) {
      List<StagingRow> rows = read(table, 10);
      db.run(
          "UPDATE staged SET amount = 11 WHERE id = 1",
          "UPDATE staged SET status = 'HOLD' WHERE id = 2");

      table.mark(rows, Set.of());
      table.end();
    }
    assertThat(db.rows(STATUSES)).containsExactly("NEW", "HOLD", "DONE");
  }

  @ParameterizedTest
  @EnumSource(names = {"POSTGRES", "MARIADB"})
  void aRowThatWasNotReadIsNeverMarkedForItsKey(Brand brand) throws Exception {
    UserDb db = filled(brand);
    try (StagingTable table = table(db, 60)) {
      List<StagingRow> rows = read(table, 10);
      db.run("INSERT INTO staged VALUES (1, 11, 'NEW')");

      assertThatThrownBy(() -> table.mark(rows, Set.of())).hasMessageContaining("must be unique");
    }
    assertThat(db.rows(STATUSES)).containsExactly("NEW", "NEW", "NEW", "NEW");
  }
}
