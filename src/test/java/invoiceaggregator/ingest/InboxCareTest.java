package invoiceaggregator.ingest;

import static invoiceaggregator.testing.Home.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.app.RunOnce.Outcome;
import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Prerequisite;
import invoiceaggregator.testing.Stored;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class InboxCareTest {
  private static final String HEADER = "companyId,invoiceId,amount\n";

  @TempDir Path folder;

  @Test
  void aFileThatIsStillBeingCopiedIsNotTakenHoweverOldItLooks() throws Exception {
    Path file = Files.createDirectories(folder.resolve("inbox")).resolve("slow.csv");
    try (OutputStream out = Files.newOutputStream(file)) {
      Arrivals arrivals = arrivals(Duration.ofMillis(20));
      for (int row = 0; row < 5; row++) {
        out.write(("C1,A" + row + ",1.00\n").getBytes(UTF_8));
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        Thread.sleep(30);
        arrivals.take();
        assertThat(file).exists();
      }
      Thread.sleep(30);
      arrivals.take();
      assertThat(file).doesNotExist();
    }
  }

  @Test
  void textThatEndsInMidLineWaitsLonger() throws Exception {
    Path whole = Inbox.drop(folder.resolve("inbox"), "whole.csv", HEADER + "C1,A,1.00\n");
    Path torn = Inbox.drop(folder.resolve("inbox"), "torn.csv", HEADER + "C1,A,1");
    long began = System.nanoTime();
    Arrivals arrivals = arrivals(Duration.ofMillis(100));

    await()
        .until(
            () -> {
              arrivals.take();
              return Files.notExists(torn);
            });

    assertThat(Duration.ofNanos(System.nanoTime() - began)).isGreaterThan(Duration.ofMillis(500));
    assertThat(whole).doesNotExist();
  }

  private Arrivals arrivals(Duration settle) throws IOException {
    return new Arrivals(
        new Folders(folder, folder.resolve("inbox"), folder, folder, folder),
        settle,
        Clock.systemUTC());
  }

  @ParameterizedTest
  @EnumSource
  void aFileThatGrowsAfterItWasArchivedHasItsRestCounted(Database database) throws IOException {
    try (Home home = new Home(folder, database).start();
        OutputStream out = begin(home, "slow.csv", HEADER + "C1,A,1.00\nC1,B,2")) {
      home.awaitCount(State.OPEN, 2).flush();

      out.write("0.00\nC1,C,300.00\n".getBytes(UTF_8));
      home.awaitCount(State.OPEN, 3);
      out.write("C1,D,4000.00\n".getBytes(UTF_8));
      home.awaitCount(State.OPEN, 4);

      // The torn row had been delivered, so the next aggregate reverses it.
      assertThat(home.flush().aggregates())
          .extracting(aggregate -> aggregate.totals().get("XXX").toString())
          .containsExactlyInAnyOrder("3.00", "4318.00");
    }
  }

  @ParameterizedTest
  @EnumSource
  void filesThatBeganAlikeAndGrewApartAreBothCounted(Database database) throws IOException {
    try (Home home = new Home(folder, database).start().read("holiday.csv", HEADER)) {
      for (String day : List.of("monday", "tuesday")) {
        try (OutputStream out = begin(home, day + ".csv", HEADER)) {
          out.write(("C1," + day + ",1.00\n").getBytes(UTF_8));
        }
        await().until(() -> !Stored.states(home, day + ".csv").isEmpty());
        assertThat(Stored.states(home, day + ".csv")).isEqualTo("open");
      }
    }
  }

  @Test
  void aCopyThatPausedAtItsStartIsStillKnownByItsBytes() throws IOException {
    try (Home home = new Home(folder, Database.SQLITE).start()) {
      home.read("first.csv", HEADER + "C1,,1.00\n");
      try (OutputStream out = begin(home, "copy.csv", "")) {
        out.write((HEADER + "C1,,1.00\n").getBytes(UTF_8));
      }
      home.awaitCount(State.DUPLICATE, 1).awaitCount(State.OPEN, 1);
    }
  }

  @Test
  void growthIsFoundByARunThatComesDaysLater() throws IOException {
    try (Home home = new Home(folder, Database.SQLITE);
        OutputStream out = open(home, "slow.csv", HEADER + "C1,A,1.00\n")) {
      home.runOnce();
      out.write("C1,B,2.00\n".getBytes(UTF_8));
      home.clock.advance(Duration.ofDays(3));

      assertThat(home.set("inbox.settle", "100ms").runOnce()).isEqualTo(Outcome.DONE);
      assertThat(Stored.states(home, "slow.csv")).isEqualTo("aggregated aggregated");
    }
  }

  @Test
  void growthIsFoundWhenTheArchiveIsOnAnotherDisk() throws IOException {
    Path memory = Path.of("/dev/shm");
    Prerequisite.require(
        Files.isWritable(memory) && !Files.getFileStore(memory).equals(Files.getFileStore(folder)),
        "/dev/shm as a second file system");
    Path archive = Files.createTempDirectory(memory, "archive");
    try (Home home = new Home(folder, Database.SQLITE).set("archive.directory", archive).start();
        OutputStream out = begin(home, "slow.csv", HEADER + "C1,A,1.00\n")) {
      out.write("C1,B,2.00\n".getBytes(UTF_8));
      home.awaitCount(State.OPEN, 2);
      await().until(() -> Files.exists(archive.resolve("slow.B1.csv")));

      home.advance(Duration.ofDays(2));
      await().untilAsserted(() -> assertThat(home.inbox().resolve(".taken")).isEmptyDirectory());
      assertThat(archive.resolve("slow.B1.csv")).hasContent(HEADER + "C1,A,1.00\nC1,B,2.00\n");
    } finally {
      FileUtils.deleteDirectory(archive.toFile());
    }
  }

  /** Starts a file, and keeps it open as a writer that has only paused does. */
  private static OutputStream open(Home home, String name, String start) throws IOException {
    Path hidden = Files.createDirectories(home.inbox()).resolve(".writing");
    OutputStream out = Files.newOutputStream(hidden);
    out.write(start.getBytes(UTF_8));
    Files.move(hidden, home.inbox().resolve(name));
    return out;
  }

  /** As {@link #open}, and waits until the service has filed it away. */
  private static OutputStream begin(Home home, String name, String start) throws IOException {
    OutputStream out = open(home, name, start);
    Path archive = home.settings().path("archive.directory");
    Path rejected = home.folder.resolve("rejected");
    await()
        .until(() -> Files.exists(archive.resolve(name)) || Files.exists(rejected.resolve(name)));
    return out;
  }

  @Test
  void aReusedNameIsANewBatchAndOverwritesNothing() {
    try (Home home = new Home(folder, Database.SQLITE).start()) {
      home.read("daily.csv", HEADER + "C1,A,1.00\n").read("daily.csv", HEADER + "C1,B,2.00\n");
      home.read("bad.csv", "first\n").read("bad.csv", "second\n");

      assertThat(Stored.states(home, "daily.csv")).isEqualTo("open open");
      assertThat(folder.resolve("archive/daily.csv")).content().contains("C1,A");
      assertThat(folder.resolve("archive/daily.B2.csv")).content().contains("C1,B");
      assertThat(folder.resolve("archive/daily.B2.csv.receipt.json")).content().contains("2.00");
      assertThat(folder.resolve("rejected/bad.csv")).hasContent("first");
      assertThat(folder.resolve("rejected/bad.B4.csv")).hasContent("second");
    }
  }

  @Test
  void badFilesBlockNoneBehindThemAndSomeNamesAreLeftAlone() {
    List<String> leftAlone = List.of(".hidden", "~$open.xlsx", "a.tmp", "a.PART", "a.filepart");
    List<String> odd =
        List.of("z ${body} {{x}} 100%?.csv", "z.camelLock", "z".repeat(240) + ".csv");
    try (Home home = new Home(folder, Database.SQLITE)) {
      Inbox.drop(home.inbox(), "1.pdf", "%PDF-1.7\n");
      Inbox.drop(home.inbox(), "2.csv", "");
      Inbox.drop(home.inbox(), "3.json", "[{\"companyId\": ");
      leftAlone.forEach(name -> Inbox.drop(home.inbox(), name, HEADER + "C2,A,1.00\n"));
      odd.forEach(
          name -> Inbox.drop(home.inbox(), name, HEADER + "C1," + name.length() + ",1.00\n"));

      assertThat(home.runOnce()).isEqualTo(Outcome.NEEDS_A_PERSON);

      assertThat(Stored.entries(home))
          .extracting(entry -> entry.batchName)
          .containsExactlyInAnyOrderElementsOf(odd);
      leftAlone.forEach(name -> assertThat(home.inbox().resolve(name)).exists());
      for (String name : List.of("1.pdf", "2.csv", "3.json")) {
        assertThat(folder.resolve("rejected/" + name)).exists();
        assertThat(folder.resolve("rejected/" + name + ".reason.txt")).content().contains(name);
      }
    }
  }
}
