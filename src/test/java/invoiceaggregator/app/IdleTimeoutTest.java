package invoiceaggregator.app;

import static invoiceaggregator.testing.Home.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Outbox.Aggregate;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IdleTimeoutTest {
  private static final String HEADER = "companyId,invoiceId,amount\n";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aBusyCompanyStaysOpenWhileAQuietOneIsDelivered(Database database) {
    try (Home home = new Home(folder, database).start()) {
      home.read("1.csv", HEADER + "Busy,1,1.00\nQuiet,1,1.00\n").advance(Duration.ofMinutes(3));
      home.read("2.csv", HEADER + "Busy,2,1.00\n").advance(Duration.ofMinutes(3));
      home.awaitCount(State.AGGREGATED, 1).read("3.csv", HEADER + "Busy,3,1.00\nQuiet,2,1.00\n");

      home.close();
      home.clock.advance(Duration.ofMinutes(6));
      home.start();

      await().until(() -> home.outbox().size() == 3);
      assertThat(home.outbox().aggregates())
          .extracting(
              Aggregate::companyId,
              Aggregate::sequence,
              Aggregate::entryCount,
              Aggregate::completedBy)
          .containsExactlyInAnyOrder(
              tuple("Quiet", 1L, 1L, "timeout"),
              tuple("Quiet", 2L, 1L, "timeout"),
              tuple("Busy", 1L, 3L, "timeout"));
    }
  }

  @Test
  void twoSecondsPassOnTheRealClockAcrossARestart() {
    try (Home home = new Home(folder, Database.SQLITE).start()) {
      home.read("1.csv", HEADER + "Old,1,1.00\n");
      home.set("completion.timeout", "2s").restart().read("2.csv", HEADER + "New,1,1.00\n");

      await().until(() -> home.outbox().size() == 2);
      assertThat(home.outbox().aggregates())
          .extracting(Aggregate::completedBy)
          .containsOnly("timeout");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBacklogDelaysTheTimeoutButNotTheStart(Database database) {
    try (Home home = new Home(folder, database).start()) {
      home.read("first.csv", HEADER + "C1,first,1.00\n").close();
      for (int file = 0; file < 100; file++) {
        Inbox.drop(
            home.inbox(), file + ".csv", HEADER + (file == 99 ? "C1," : "C2,") + file + ",1.00\n");
      }
      home.clock.advance(Duration.ofHours(1));

      CompletableFuture<Boolean> started =
          new CompletableFuture<Boolean>().orTimeout(1, TimeUnit.MINUTES);
      home.commits(
          commit -> {
            if (Home.isCommittingASlice()) {
              started.join();
            }
            commit.run();
          });

      assertThat(home.start().count(State.OPEN)).isOne();
      assertThat(started.complete(true)).as("started with no file read").isTrue();

      home.awaitCount(State.OPEN, 101)
          .advance(Duration.ofMinutes(6))
          .awaitCount(State.AGGREGATED, 101);
      assertThat(home.flush().aggregates())
          .extracting(Aggregate::entryCount)
          .containsExactlyInAnyOrder(2L, 99L);
    }
  }
}
