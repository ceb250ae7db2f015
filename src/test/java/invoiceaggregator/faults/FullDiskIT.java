package invoiceaggregator.faults;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Jar;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Programs;
import invoiceaggregator.testing.SmallDisk;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One service lives through every fault here, without a restart. */
class FullDiskIT {
  private static final Map<String, SmallDisk> DISKS = new HashMap<>();

  @TempDir static Path home;
  private static Jar jar;
  private static Jar.Running service;
  private static Feed feed;
  private Log log;

  @BeforeAll
  static void start() throws IOException {
    for (String folder : List.of("data", "archive", "outbox")) {
      SmallDisk.at(home.resolve(folder)).ifPresent(disk -> DISKS.put(folder, disk));
    }
    jar =
        Jar.in(home)
            .environment("LC_ALL", "C")
            .set("invoices.console.enabled", false)
            .set("invoices.inbox.settle", "0")
            .set("invoices.intake.slice-size", 500)
            .set("invoices.completion.timeout", "300ms");
    feed = new Feed(jar.inbox());
    service = jar.start("run").awaitLog("Started");
  }

  @AfterAll
  static void stop() {
    if (service != null) {
      service.close();
    }
    DISKS.values().forEach(SmallDisk::close);
  }

  @BeforeEach
  void watch() {
    log = new Log(service);
  }

  @AfterEach
  void everythingArrivesOnce() {
    feed.awaitIn(Outbox.in(jar.outbox()));
    awaitArchived();
    log.assertNoStackTrace();
  }

  private static void awaitArchived() {
    File taken = jar.inbox().resolve(".taken").toFile();
    Home.await().until(() -> taken.list((folder, name) -> !name.startsWith(".")).length == 0);
  }

  @Test
  void underTheStore() throws IOException {
    SmallDisk disk = disk("data");
    // Room for a few slices, so that it strikes in mid-file.
    disk.fill(500_000);
    feed.drop(20_000);
    log.await("WARN", "will be tried again", "disk is full");
    disk.free();
    log.await("works again");
  }

  /** This one needs no right to mount. */
  @Test
  void underALimitOnTheSizeOfFiles() {
    limitFileSize("200000");
    feed.drop(5000);
    log.await("WARN", "will be tried again", "disk I/O error");
    limitFileSize("unlimited");
    log.await("works again");
  }

  @Test
  void underTheArchive() throws IOException {
    SmallDisk disk = disk("archive");
    disk.fill(10_000);
    feed.drop(1000);
    log.await("WARN", "No space left on device", home.resolve("archive").toString());
    feed.awaitIn(Outbox.in(jar.outbox()));
    int archived =
        home.resolve("archive").toFile().list((folder, name) -> name.endsWith(".csv")).length;
    disk.free();
    awaitArchived();
    assertThat(home.resolve("archive").toFile().list())
        .noneMatch(name -> name.endsWith(".tmp"))
        .filteredOn(name -> name.endsWith(".csv"))
        .hasSize(archived + 2);
  }

  @Test
  void underTheOutbox() throws IOException {
    SmallDisk disk = disk("outbox");
    // Less than one document, so that the first write is cut short.
    disk.fill(5000);
    feed.drop(3000);
    log.await("WARN", "Deliveries to file", "No space left on device");
    // This fails on a document that is torn.
    var unused = Outbox.in(jar.outbox()).aggregates();
    disk.free();
    feed.awaitIn(Outbox.in(jar.outbox()));
    Home.await()
        .until(() -> Outbox.totalsLines(jar.outbox()).size() == Outbox.in(jar.outbox()).size());
    assertThat(jar.outbox().toFile().list()).noneMatch(name -> name.endsWith(".tmp"));
  }

  private static SmallDisk disk(String folder) {
    Assumptions.assumeTrue(DISKS.containsKey(folder), "this test needs the right to mount a tmpfs");
    return DISKS.get(folder);
  }

  private static void limitFileSize(String bytes) {
    Programs.run(
        List.of("prlimit", "--pid", Long.toString(service.pid()), "--fsize=" + bytes + ":"));
  }
}
