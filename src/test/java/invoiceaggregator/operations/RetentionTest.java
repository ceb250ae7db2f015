package invoiceaggregator.operations;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.app.Settings;
import invoiceaggregator.app.Upkeep;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Sql;
import invoiceaggregator.testing.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RetentionTest {
  private static final String HEADER = "companyId,invoiceId,amount,currency,note\n";
  private static final String FIRST =
      HEADER + "C1,A-1,10.00,EUR,private\nC2,B-1,20.00,EUR,private\n";

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void detailsGoAndDuplicatesAreStillCaught(Database database) throws IOException {
    try (Home home = new Home(folder, database).start()) {
      home.read("a.csv", FIRST).read("junk.csv", "no,invoices\nin,here\n").flush();
      assertThat(files()).hasSize(4);

      assertThat(purge(home, 29, "30d", "").removedAnything()).isFalse();
      assertThat(purge(home, 2, "30d", "")).isEqualTo(new Purge.Result(2, 4, 0, 0));
      assertThat(purge(home, 0, "30d", "").removedAnything()).isFalse();

      assertThat(files()).isEmpty();
      Entry entry = entry(home, "E1-0");
      assertThat(entry.attributes().size()).isZero();
      assertThat(entry.invoiceId()).isEqualTo("A-1");
      home.read("same-bytes.csv", FIRST).read("saved-again.csv", HEADER + "c1,a-1,10.0,EUR,x\n");
      assertThat(home.count(State.DUPLICATE)).isEqualTo(3);
      assertThat(home.status().tally().of(State.AGGREGATED).money()).containsEntry("EUR", "30.00");
      home.fine("reconcile");
    }
  }

  @ParameterizedTest
  @EnumSource
  void idsGoWithEverythingAboutThemAndSequencesGoOn(Database database) throws IOException {
    try (Home home = new Home(folder, database).set("intake.slice-size", 2500).start()) {
      // More than one step's worth, with duplicates.
      Workload.of(6000, 20).withFiles(2).writeTo(home.inbox());
      home.awaitCount(State.OPEN, 6000).read("a.csv", FIRST).flush();
      home.read("b.csv", HEADER + "C1,A-2,1.00,EUR,x\n").flush();
      Home.await().until(() -> Outbox.totalsLines(folder.resolve("outbox")).size() == 23);
      String written =
          "SELECT coalesce(sum(CAST(value AS INT)), 0) FROM control WHERE name LIKE 'totals %'";
      Home.await().until(() -> Sql.number(home, written) == 23);
      long received = home.status().tally().received();

      assertThat(purge(home, 31, "30d", "60d").shrunk()).isEqualTo(received);
      assertThat(purge(home, 30, "30d", "60d").forgotten()).isEqualTo(received);

      for (String table :
          List.of(
              "entry_run",
              "key_segment",
              "key_block",
              "entry_link",
              "purged_run",
              "slice",
              "event")) {
        assertThat(Sql.rows(home, table)).as(table).isZero();
      }
      assertThat(Sql.rows(home, "batch")).as("only the newest batch").isEqualTo(1);
      assertThat(Sql.rows(home, "entry_group")).as("each key's last aggregate").isEqualTo(22);
      assertThat(home.status().tally().encode()).isEmpty();
      home.fine("reconcile");

      home.restart().read("a.csv", FIRST).awaitCount(State.OPEN, 2).advance(Duration.ofMinutes(5));
      Home.await().until(() -> home.outbox().size() == 25);
      assertThat(home.outbox().documents())
          .filteredOn(aggregate -> aggregate.get("companyId").asText().equals("C1"))
          .extracting(aggregate -> aggregate.get("sequence").asInt())
          .containsExactlyInAnyOrder(1, 2, 3);
      Home.await().until(() -> Outbox.totalsLines(folder.resolve("outbox")).size() == 25);
      assertThat(entry(home, "E5-0").invoiceId()).isEqualTo("A-1");
      home.fine("reconcile");
    }
  }

  @ParameterizedTest
  @EnumSource
  void nothingUnsettledIsTouched(Database database) throws IOException {
    try (Receiver receiver = Receiver.start();
        Receiver service = Receiver.start();
        Home home = new Home(folder, database)) {
      receiver.handle(
          request -> Receiver.Answer.status(request.text().contains("BLOCKED") ? 410 : 204));
      service.handle(
          request -> Receiver.Answer.status(request.text().contains("WAITS") ? 202 : 204));
      home.set("delivery.http.url", receiver.url())
          .set("service.url", service.url())
          .set("service.callback-timeout", "900d")
          .set("completion.timeout", "off")
          .start();
      home.read("undelivered.csv", HEADER + "BLOCKED,A-1,1.00,EUR,kept\n")
          .read("corrected.csv", HEADER + "C2,A-1,100.00,EUR,kept\n")
          .read("settled.csv", HEADER + "C3,A-1,3.00,EUR,goes\n")
          .awaitCount(State.OPEN, 3)
          .flush();
      home.read("held.csv", HEADER + "C2,A-1,120.00,EUR,kept\n")
          .read("open.csv", HEADER + "C4,A-1,4.00,EUR,kept\n")
          .read("waiting.csv", HEADER + "WAITS,A-1,5.00,EUR,kept\n")
          .read("outstanding.csv", HEADER + "C6,A-1,six,EUR,kept\nC3,A-1,3.00,EUR,goes\n")
          .awaitCount(State.OPEN, 1);

      assertThat(purge(home, 400, "30d", "60d")).isEqualTo(new Purge.Result(2, 2, 2, 6));

      for (String id : List.of("E1-0", "E2-0", "E4-0", "E5-0", "E6-0", "E7-0")) {
        assertThat(entry(home, id).attributes().get("note")).as(id).isEqualTo("kept");
      }
      assertThat(files()).contains("outstanding.csv", "held.csv").doesNotContain("settled.csv");
      home.fine("reconcile");
    }
  }

  @ParameterizedTest
  @EnumSource
  void repairsAfterwardsWorkOrSayWhyNot(Database database) throws IOException {
    try (Home home = new Home(folder, database).start()) {
      String aggregate =
          home.read("a.csv", FIRST).flush().documents().get(0).get("aggregateId").asText();
      home.read("b.csv", HEADER + "C3,A-1,100.00,EUR,x\n").flush();
      purge(home, 31, "30d", "");

      assertRefused(home.command("redeliver", aggregate), "Retention has removed details");
      assertRefused(home.command("reprocess", "a.csv"), "retention has removed it");
      assertThat(home.command("trace", "E1-0").out()).contains("Retention has removed its details");
      assertThat(home.command("withdraw", "a.csv").status()).isZero();
      home.read("c.csv", HEADER + "C3,A-1,120.00,EUR,x\n");
      assertThat(home.command("release", "--replace", "--batch", "c.csv").status()).isZero();
      home.awaitCount(State.WAITING, 0)
          .advance(Duration.ofMinutes(5))
          .awaitCount(State.AGGREGATED, 7);
      assertThat(home.status().tally().of(State.AGGREGATED).money()).containsEntry("EUR", "120.00");
      home.fine("reconcile");
    }
  }

  @Test
  void whatIsLeftOfABatchCanBeTracedButNotWithdrawn() throws IOException {
    try (Home home = new Home(folder, Database.SQLITE).set("completion.timeout", "off").start()) {
      home.read("a.csv", FIRST).command("flush", "--company", "C1");
      Home.await().until(() -> home.status().deliveries().get("file").delivered() == 1);
      home.clock.advance(Duration.ofDays(20));
      home.read("b.csv", HEADER + "C1,A-1,10.00,EUR,again\n");
      assertThat(purge(home, 11, "30d", "30d").forgotten()).isEqualTo(1);

      assertRefused(home.command("withdraw", "a.csv"), "Retention has forgotten entries of B1");
      assertRefused(home.command("trace", "E1-0"), "E1-0");
      for (String left :
          List.of(
              "B1", "E1-1", "E2-0", home.outbox().documents().get(0).get("aggregateId").asText())) {
        assertThat(home.command("trace", left).status()).as(left).isZero();
      }
      assertThat(home.command("search", "--json").json()).hasSize(2);
      home.fine("reconcile");
    }
  }

  @Test
  void aDeliveryThatWasLateStartsTheTimeAnew() throws IOException {
    try (Home home = new Home(folder, Database.SQLITE).start()) {
      home.command("pause", "--deliveries");
      home.read("a.csv", FIRST).command("flush");
      assertThat(purge(home, 100, "30d", "").removedAnything()).isFalse();
      home.command("resume");
      home.flush();
      assertThat(purge(home, 29, "30d", "").removedAnything()).isFalse();
      assertThat(purge(home, 2, "30d", "").shrunk()).isEqualTo(2);
    }
  }

  @Test
  void todaysTotalsFileStaysWholeHoweverShortTheRetention() throws IOException {
    try (Home home = new Home(folder, Database.SQLITE).start()) {
      home.read("a.csv", FIRST).flush();
      home.read("b.csv", HEADER + "C1,A-2,1.00,EUR,x\n").flush();
      home.clock.advance(Duration.ofSeconds(1));
      assertThat(purge(home, 0, "1ms", "1ms").forgotten()).isEqualTo(3);
      home.read("c.csv", HEADER + "C1,A-3,1.00,EUR,x\n").flush();
      Home.await().until(() -> Outbox.totalsLines(folder.resolve("outbox")).size() == 4);
    }
  }

  @Test
  void itRunsByItselfInTheServiceAndAfterRunOnce() throws IOException {
    try (Home home = new Home(folder, Database.SQLITE).set("retention.details", "30d")) {
      home.start().read("a.csv", FIRST).flush();
      home.clock.advance(Duration.ofDays(31));
      Home.await().until(() -> files(home).isEmpty());
      home.close();

      Inbox.drop(home.inbox(), "b.csv", HEADER + "C1,A-2,1.00,EUR,x\n");
      home.runOnce();
      assertThat(files()).contains("b.csv");
      home.clock.advance(Duration.ofDays(31));
      home.runOnce();
      assertThat(files()).isEmpty();
    }
  }

  @Test
  void theCommandNeedsSettingsThatMakeSense() {
    try (Home home = new Home(folder, Database.SQLITE)) {
      Home.Output unset = home.command("purge");
      assertThat(unset.status()).isEqualTo(2);
      assertThat(unset.err()).contains("invoices.retention.details");
      home.set("retention.details", "60d").set("retention.ids", "30d");
      assertThat(home.command("purge").err()).contains("cannot be shorter");
      home.set("retention.ids", "90d");
      assertThat(home.command("purge", "--json").json().get("filesRemoved").asInt(-1)).isZero();
    }
  }

  /** Purges by the service's clock, some days on. The service itself has no retention. */
  private Purge.Result purge(Home home, int days, String details, String ids) throws IOException {
    home.clock.advance(Duration.ofDays(days));
    Settings settings =
        Settings.load(
            folder,
            null,
            Map.of(),
            Map.of("invoices.retention.details", details, "invoices.retention.ids", ids));
    return Upkeep.purge(settings, home.service().store()).finish();
  }

  private static Entry entry(Home home, String id) {
    return home.service()
        .store()
        .read(tx -> tx.entries().byId(Ids.parseEntry(id).orElseThrow()))
        .orElseThrow()
        .entry;
  }

  private List<String> files(Home wakened) {
    wakened.service().wake();
    return files();
  }

  private List<String> files() {
    return Stream.of("archive", "rejected")
        .flatMap(name -> Stream.of(folder.resolve(name).toFile().list()))
        .toList();
  }

  private static void assertRefused(Home.Output output, String why) {
    assertThat(output.status()).isEqualTo(1);
    assertThat(output.err()).contains(why).hasLineCount(1);
  }
}
