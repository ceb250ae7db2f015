package invoiceaggregator.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Jar;
import invoiceaggregator.testing.Postgres;
import invoiceaggregator.testing.UserDb;
import invoiceaggregator.testing.UserDb.Brand;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StagingIT {
  @TempDir Path home;

  private Jar polling(UserDb db) {
    return Jar.in(home)
        .set("invoices.staging.url", db.url())
        .set("invoices.staging.table", "staged")
        .set("invoices.console.enabled", false);
  }

  @Test
  void anotherDriverIsLoadedFromLib() throws Exception {
    UserDb db = Brand.MARIADB.create(home).run(Staged.TABLE, Staged.rows(70));
    Jar jar = polling(db).set("invoices.delivery.database.url", db.url());
    assertThat(jar.run("run", "--once").assertStatus(2).stderr())
        .contains("No JDBC driver", home.resolve("lib").toString());
    Path driver =
        Path.of(
            org.mariadb.jdbc.Driver.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
    Files.copy(driver, Files.createDirectories(home.resolve("lib")).resolve("mariadb.jar"));

    jar.run("run", "--once").assertStatus(0);

    assertThat(db.rows("SELECT DISTINCT status FROM staged")).containsExactly("DONE");
    assertThat(new BigDecimal(db.rows("SELECT sum(total) FROM invoice_totals").get(0)))
        .isEqualByComparingTo("87.50");
  }

  @Test
  void eachOutageOfTheTablesDatabaseIsOneLineInTheLog() {
    try (Postgres server = Postgres.start()) {
      UserDb db = new UserDb(server.newDatabase()).run(Staged.TABLE, Staged.row(1, "A-1", "1"));
      server.stop();
      try (Jar.Running node =
          polling(db).set("invoices.staging.poll-interval", "50ms").start("run")) {
        node.awaitLog("Reading the staging table staged failed and will be tried again");
        server.startAgain();
        Staged.awaitStatuses(db, "DONE");
        node.awaitLog("works again");

        server.restartImmediate();
        db.run(Staged.row(2, "A-2", "1"));
        Staged.awaitStatuses(db, "DONE", "DONE");

        String log = node.terminate().stderr();
        assertThat(log.lines().filter(line -> !line.contains(" INFO ")))
            .as(log)
            .hasSizeBetween(1, 2)
            .allMatch(line -> line.contains("WARN Reading the staging table"));
      }
    }
  }

  @Test
  void wideRowsAreReadInPollsThatFitTheHeap() {
    UserDb db =
        Brand.POSTGRES
            .create(home)
            .run(
                Staged.TABLE.replace("note VARCHAR(40)", "note TEXT"),
                "INSERT INTO staged SELECT n, 'C' || n % 50, n, 1, NULL, repeat('x', 20000), 'NEW'"
                    + " FROM generate_series(1, 6000) n");
    Jar jar = polling(db).jvmOptions("-Xmx128m");

    assertThat(jar.run("run", "--once").assertStatus(0).stderr()).doesNotContain("failed");

    assertThat(jar.run("status", "--json").json().at("/entries/aggregated").asInt())
        .isEqualTo(6000);
  }
}
