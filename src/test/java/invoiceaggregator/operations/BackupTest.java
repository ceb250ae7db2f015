package invoiceaggregator.operations;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BackupTest {
  @TempDir Path folder;

  @Test
  void aCopyTakenDuringIntakeIsAStoreThatFinishesTheJob() throws IOException {
    Workload workload = Workload.of(4000, 20).withFiles(1);
    Path copy = folder.resolve("restored/data/invoices.db");
    AtomicInteger slices = new AtomicInteger();
    AtomicInteger backupStatus = new AtomicInteger(-1);
    try (Home live = new Home(folder.resolve("live"), Database.SQLITE)) {
      live.commits(
          commit -> {
            if (Home.isCommittingASlice() && slices.incrementAndGet() == 3) {
              backupStatus.set(live.command("backup", copy.toString()).status());
            }
            commit.run();
          });
      workload.writeTo(live.inbox());
      live.set("intake.slice-size", 50).start().awaitCount(State.OPEN, 4000);
      assertThat(backupStatus).hasValue(0);
    }
    assertThat(copy.getParent().toFile().list()).containsExactly("invoices.db");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(copy)))
        .isEqualTo("rw-------");

    try (Home restored = new Home(folder.resolve("restored"), Database.SQLITE)) {
      assertThat(restored.command("status", "--json").json().at("/entries/open").asInt())
          .isEqualTo(100);
      var expected = workload.writeTo(restored.inbox());
      restored.runOnce();
      restored.outbox().assertMatches(expected);
    }
  }

  @Test
  void itNeverOverwritesAndNeverMakesUpAStore() throws IOException {
    try (Home home = new Home(folder, Database.SQLITE)) {
      Path copy = folder.resolve("copy.db");
      assertRefused(home, copy, "There is no store");
      home.command("status");
      Files.writeString(copy, "yesterday's");
      assertRefused(home, copy, "never overwritten");
      assertThat(copy).hasContent("yesterday's");
    }
  }

  @Test
  void postgresIsLeftToItsOwnTool() {
    try (Home home = new Home(folder, Database.POSTGRES)) {
      assertRefused(home, folder.resolve("copy.db"), "pg_dump");
    }
  }

  private static void assertRefused(Home home, Path copy, String why) {
    Home.Output output = home.command("backup", copy.toString());
    assertThat(output.status()).isEqualTo(2);
    assertThat(output.err()).contains(why);
  }
}
