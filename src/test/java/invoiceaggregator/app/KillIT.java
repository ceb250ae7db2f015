package invoiceaggregator.app;

import static invoiceaggregator.testing.Home.await;
import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.model.State;
import invoiceaggregator.operations.Status;
import invoiceaggregator.store.Store;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Jar;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Sum;
import invoiceaggregator.testing.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Kills the jar twenty times: in turn in mid-file, inside a seal, and with a request in flight. */
class KillIT {
  private static final long SEED = 20;
  private static final int KILLS = 20;
  // Enough that no file is small, since small files share one commit.
  private static final int ENTRIES = 3000;
  private static final int COMPANIES = 30;

  @TempDir Path home;
  private final Random random = new Random(SEED);
  private final Map<String, Sum> expected = new HashMap<>();
  private Jar jar;
  private Store store;
  private long dropped;

  @ParameterizedTest
  @EnumSource
  void everyTotalIsExactAfterTwentyKills(Database database) throws Exception {
    Map<String, String> settings = database.settings();
    Settings loaded = Settings.load(home, null, Map.of(), settings);
    try (Receiver receiver = Receiver.start();
        Store opened = Stores.open(loaded);
        SealTrap trap = new SealTrap(database, Stores.store(loaded).url())) {
      store = opened;
      jar =
          Jar.in(home)
              .set(settings)
              .set("invoices.console.enabled", false)
              .set("invoices.inbox.settle", "0")
              .set("invoices.intake.slice-size", 50)
              .set("invoices.completion.timeout", "100ms")
              .set("invoices.delivery.http.url", receiver.url());

      for (int kill = 0; kill < KILLS; kill++) {
        switch (kill % 3) {
          case 0 -> killInIntake();
          case 1 -> killInSealing(trap);
          default -> killInDelivery(receiver);
        }
      }
      jar.run("run", "--once").assertStatus(0);

      Outbox.in(jar.outbox()).assertMatches(expected);
      assertArrivedWithTheSameBytes(receiver);
      assertNothingIsLeft();
    }
  }

  private void killInIntake() throws Exception {
    // On a slow machine the files may be read before the kill arrives, and such a kill is extra.
    for (int tries = 0; received() == dropped; tries++) {
      assertThat(tries).as("kills that came too late").isLessThan(5);
      long moment = dropped + 1 + random.nextInt(ENTRIES * 3 / 5);
      dropFiles();
      try (Jar.Running service = jar.start("run")) {
        await().until(() -> received() >= moment);
        Thread.sleep(random.nextInt(20));
        service.kill();
      }
    }
  }

  private void killInSealing(SealTrap trap) throws SQLException {
    trap.set(random.nextBoolean() ? "file" : "http");
    try (Jar.Running service = jar.start("run")) {
      await().until(() -> received() == dropped && trap.hasCaught());
      service.kill();
    }
    trap.clear();
    assertThat(Status.of(store).openGroups()).as("groups whose seal was cut off").isPositive();
  }

  private void killInDelivery(Receiver receiver) {
    AtomicInteger untilSilence = new AtomicInteger(1 + random.nextInt(COMPANIES));
    receiver.handle(
        request ->
            untilSilence.decrementAndGet() == 0
                ? Receiver.Answer.never()
                : Receiver.Answer.status(204));
    try (Jar.Running service = jar.start("run")) {
      await().until(() -> untilSilence.get() <= 0);
      service.kill();
    }
    receiver.answer(Receiver.Answer.status(204));
    assertThat(Status.of(store).deliveries().get("http").pending()).isPositive();
  }

  private void dropFiles() throws IOException {
    Path staged = home.resolve("staged");
    Workload.of(ENTRIES, COMPANIES)
        .withFiles(2)
        .withSeed(random.nextInt(1_000_000))
        .writeTo(staged)
        .forEach((company, sum) -> expected.merge(company, sum, Sum::plus));
    Files.createDirectories(jar.inbox());
    for (String name : staged.toFile().list()) {
      dropped += Files.readAllLines(staged.resolve(name)).size() - 1;
      Files.move(staged.resolve(name), jar.inbox().resolve(name));
    }
  }

  private long received() {
    return store.read(tx -> tx.ledger().tally()).received();
  }

  private void assertArrivedWithTheSameBytes(Receiver receiver) {
    Outbox.at(receiver).assertMatches(expected);
    assertThat(receiver.requests())
        .as("repeats included")
        .hasSizeGreaterThan(Outbox.at(receiver).size());
    for (Receiver.Request request : receiver.requests()) {
      assertThat(jar.outbox().resolve(request.header("webhook-id") + ".json"))
          .hasBinaryContent(request.body());
    }
  }

  private void assertNothingIsLeft() {
    Status status = Status.of(store);
    int aggregates = Outbox.in(jar.outbox()).size();
    assertThat(
            status.tally().of(State.AGGREGATED).count()
                + status.tally().of(State.DUPLICATE).count())
        .isEqualTo(status.tally().received())
        .isEqualTo(dropped);
    assertThat(status.deliveries().values())
        .hasSize(2)
        .allMatch(sink -> sink.delivered() == aggregates);
    assertThat(Outbox.totalsLines(jar.outbox())).hasSize(aggregates);
    assertThat(jar.inbox().resolve(".taken")).isEmptyDirectory();
    assertThat(jar.outbox()).isDirectoryNotContaining("glob:**.tmp");
  }
}
