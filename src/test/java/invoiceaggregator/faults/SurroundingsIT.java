package invoiceaggregator.faults;

import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Jar;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Programs;
import invoiceaggregator.testing.Receiver;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What others do to the folders and the receiver. One service lives through it all. */
class SurroundingsIT {
  @TempDir static Path home;
  private static Receiver receiver;
  private static Jar jar;
  private static Jar.Running service;
  private static Feed feed;
  private Log log;
  private int deleted;

  @BeforeAll
  static void start() throws IOException {
    receiver = Receiver.start();
    jar =
        Jar.in(home)
            .set("invoices.console.enabled", false)
            .set("invoices.inbox.settle", "0")
            .set("invoices.completion.timeout", "300ms")
            .set("invoices.completion.size", 20)
            .set("invoices.delivery.http.url", receiver.url())
            .set("invoices.delivery.http.timeout", "1s");
    if (Programs.ROOT) {
      // Root may read anything.
      jar.file(Files.copy(Jar.FILE, home.resolve("copy.jar")))
          .through(
              "setpriv",
              "--reuid=65534",
              "--regid=65534",
              "--clear-groups",
              "env",
              "-C",
              home.toString());
      Programs.run(List.of("chown", "-R", "65534", home.toString()));
    }
    feed = new Feed(jar.inbox());
    service = jar.start("run").awaitLog("Started");
  }

  @AfterAll
  static void stop() {
    if (service != null) {
      service.close();
    }
    receiver.close();
  }

  @BeforeEach
  void watch() {
    log = new Log(service);
  }

  @AfterEach
  void everythingArrivesOnceAtBothSinks() {
    feed.awaitIn(Outbox.at(receiver));
    feed.awaitIn(Outbox.in(jar.outbox()));
    log.assertNoStackTrace();
  }

  @Test
  void anUnreadableFileWaitsAndHoldsUpNoOther() throws IOException {
    feed.drop(40, home.resolve("prepared"));
    List<Path> files;
    try (Stream<Path> prepared = Files.list(home.resolve("prepared"))) {
      files = prepared.toList();
    }
    Files.setPosixFilePermissions(files.get(0), Set.of());
    Path locked = Files.move(files.get(0), jar.inbox().resolve("locked.csv"));
    log.await("WARN", "locked.csv", "Permission denied");

    Files.move(files.get(1), jar.inbox().resolve("readable.csv"));
    log.await("INFO", "readable.csv");
    Files.setPosixFilePermissions(locked, PosixFilePermissions.fromString("rw-r--r--"));
    log.await("INFO", "locked.csv (B");
  }

  @Test
  void aRemovedInboxIsMadeAgain() throws IOException {
    Files.move(jar.inbox(), home.resolve("old-inbox"));
    log.await("WARN", "inbox", "was removed");
    Home.await().until(() -> Files.isDirectory(jar.inbox().resolve(".taken")));
    feed.drop(40);
  }

  @Test
  void aConsumerMayEmptyTheOutboxWhileItIsWritten() throws IOException {
    Path consumed = Files.createDirectory(home.resolve("consumed"));
    int before = Outbox.in(jar.outbox()).size();
    feed.drop(3000);
    Home.await()
        .pollInterval(Duration.ofMillis(1))
        .until(
            () -> {
              consume(consumed);
              return consumed.toFile().list().length >= before + 140;
            });
    for (File file : consumed.toFile().listFiles()) {
      Files.move(
          file.toPath(), jar.outbox().resolve(file.getName()), StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** Takes the documents. At first it carelessly deletes the rest, half-written files included. */
  private void consume(Path into) throws IOException {
    for (File file : jar.outbox().toFile().listFiles()) {
      if (file.getName().endsWith(".json")) {
        Files.move(file.toPath(), into.resolve(file.getName()), StandardCopyOption.ATOMIC_MOVE);
      } else if (deleted < 6 && file.delete()) {
        deleted++;
      }
    }
  }

  @Test
  void aRemovedOutboxIsMadeAgain() throws IOException {
    Path taken = Files.move(jar.outbox(), home.resolve("old-outbox"));
    feed.drop(40);
    Home.await().until(() -> Outbox.in(jar.outbox()).size() > 0);
    for (File file : taken.toFile().listFiles((folder, name) -> name.endsWith(".json"))) {
      Files.move(
          file.toPath(), jar.outbox().resolve(file.getName()), StandardCopyOption.ATOMIC_MOVE);
    }
  }

  @Test
  void aTotalsFileThatIsMovedAwayIsWrittenAgainInFull() throws IOException {
    feed.drop(40);
    feed.awaitIn(Outbox.in(jar.outbox()));
    awaitWholeTotals();
    String today =
        Collections.max(
            List.of(jar.outbox().toFile().list((folder, name) -> name.startsWith("totals-"))));
    Files.move(jar.outbox().resolve(today), home.resolve(today));
    log.await("totals-", "written again");
    awaitWholeTotals();
  }

  private static void awaitWholeTotals() {
    Home.await()
        .until(() -> Outbox.totalsLines(jar.outbox()).size() == Outbox.in(jar.outbox()).size());
  }

  @Test
  void aReceiverThatNeverAnswersHoldsUpOnlyItself() {
    receiver.answer(Receiver.Answer.never());
    feed.drop(40);
    feed.awaitIn(Outbox.in(jar.outbox()));
    log.await("WARN", "Deliveries to http", "timed out");
    receiver.answer(Receiver.Answer.status(204));
  }
}
