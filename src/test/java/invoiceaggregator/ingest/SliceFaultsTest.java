package invoiceaggregator.ingest;

import static invoiceaggregator.testing.Home.await;
import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Sql;
import invoiceaggregator.testing.Workload;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The ways in which idempotent consumers and aggregators are known to lose or repeat entries. */
class SliceFaultsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aSliceWhoseCommitFailsOrGoesUnconfirmedIsCountedOnce(Database database) {
    AtomicInteger slices = new AtomicInteger();
    try (Home home = new Home(folder, database).set("intake.slice-size", 50)) {
      home.commits(
          commit -> {
            int slice = Home.isCommittingASlice() ? slices.incrementAndGet() : 0;
            if (slice == 2) {
              throw new SQLException("The disk is full");
            }
            commit.run();
            if (slice == 4) {
              throw new SQLException("The connection broke");
            }
          });
      var expected = Workload.of(300, 5).withFiles(1).writeTo(home.inbox());

      home.runOnce();

      assertThat(slices).as("six slices, one of them twice").hasValue(7);
      home.outbox().assertMatches(expected);
      assertThat(home.command("status", "--json").json().at("/entries/received").asInt())
          .isEqualTo(300);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aFileWhoseValuesTheStoreRefusesHoldsUpNoOtherAndIsReadOnceItCanBe(Database database) {
    boolean sqlite = database == Database.SQLITE;
    try (Home home = new Home(folder, database).start()) {
      Sql.of(home)
          .run(
              sqlite
                  ? "CREATE TRIGGER picky BEFORE INSERT ON company WHEN NEW.name = 'Odd'"
                      + " BEGIN SELECT RAISE(ABORT, 'not that one'); END"
                  : "ALTER TABLE company ADD CONSTRAINT picky CHECK (name <> 'Odd')");

      Inbox.drop(home.inbox(), "a.csv", "companyId,invoiceId,amount\nOdd,A,1.00\n");
      await().until(() -> Sql.rows(home, "batch") == 1);
      Inbox.drop(home.inbox(), "b.csv", "companyId,invoiceId,amount\nEven,A,2.00\n");
      home.awaitCount(State.OPEN, 1);

      Sql.of(home).run(sqlite ? "DROP TRIGGER picky" : "ALTER TABLE company DROP CONSTRAINT picky");
      home.awaitCount(State.OPEN, 2);
      assertThat(home.status().tally().received()).isEqualTo(2);
    }
  }

  @Test
  void twoNodesThatReadCopiesAtOnceWhileGroupsAreSealedCountEachRowOnce() {
    Workload workload = Workload.of(1500, 4);
    List<String> rows =
        new ArrayList<>(IntStream.range(0, 1500).mapToObj(n -> workload.row(n).csv()).toList());
    try (Home one = new Home(folder.resolve("one"), Database.POSTGRES);
        Home two = new Home(folder.resolve("two"), Database.SQLITE)) {
      for (Home node : List.of(one, two)) {
        node.set("database.url", one.settings().required("database.url"))
            .set("delivery.file.directory", folder.resolve("outbox"))
            .set("archive.directory", folder.resolve("archive"))
            .set("intake.slice-size", 25)
            .set("completion.max-age", "50ms")
            .start();
      }

      Inbox.drop(one.inbox(), "one.csv", Workload.HEADER + "\n" + String.join("\n", rows) + "\n");
      Collections.swap(rows, 0, 1);
      Inbox.drop(two.inbox(), "two.csv", Workload.HEADER + "\n" + String.join("\n", rows) + "\n");
      await().until(() -> one.status().tally().received() == 3000);
      one.flush();

      assertThat(one.count(State.DUPLICATE)).isEqualTo(1500);
      Outbox.in(folder.resolve("outbox")).assertMatches(workload.expected());
    }
  }
}
