package invoiceaggregator.operations;

import static invoiceaggregator.testing.EInvoices.eInvoice;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import invoiceaggregator.model.State;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.StoreException;
import invoiceaggregator.store.StoreSettings;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Sql;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The repairs, by their commands, against the running service. */
class RepairTest {
  private static final String HEAD = "companyId,invoiceId,amount,currency\n";
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aCorrectionNetsItsOwnAmountWhetherOrNotTheFirstWasDelivered(Database database) {
    try (Home home = new Home(folder, database).start()) {
      home.read("a.csv", HEAD + "SENT,1,100,EUR\n").flush();
      home.read("b.csv", HEAD + "OPEN,1,100,EUR\n")
          .read("c.csv", HEAD + "SENT,1,120,EUR\nOPEN,1,120,EUR\n");

      home.fine("release", "--replace", "--batch", "c.csv", "--reason", "Price list of May");
      assertThat(delivered(home)).isEqualTo(Map.of("SENT", "120.00", "OPEN", "120.00"));

      // The 100 that this is held for is gone, so the 120 must be taken back.
      home.read("d.csv", HEAD + "SENT,1,130,EUR\n");
      home.fine("release", "--replace", id(home, "130.00"));
      home.read("e.csv", HEAD + "SENT,01,100,EUR\n");
      assertThat(delivered(home)).containsEntry("SENT", "130.00");
      assertThat(home.fine("trace", "E1-0").out())
          .contains(
              "a.csv line 2",
              "SHA-256",
              "Read with",
              "(command line)",
              "Price list of May",
              "Reversed by",
              "file: ");
    }
  }

  @ParameterizedTest
  @EnumSource
  void correctionsMadeWhileTheServiceIsDownLeaveTheLastStanding(Database database) {
    try (Home home = new Home(folder, database).start()) {
      for (int amount = 100; amount <= 150; amount += 10) {
        home.read(amount + ".csv", HEAD + "C,1," + amount + ",EUR\n");
      }
      home.close();

      home.fine("release", "--replace", id(home, "120.00"));
      home.fine("release", "--replace", id(home, "150.00"), id(home, "140.00"), id(home, "130.00"));
      Home.Output stale = home.command("release", "--replace", id(home, "110.00"));

      assertThat(stale.status()).isEqualTo(1);
      assertThat(stale.err()).contains("came later");
      assertThat(delivered(home.start())).isEqualTo(Map.of("C", "150.00"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aChangedLineReplacesTheLineThatWasNotSentAgainAndIsNeverGuessed(Database database) {
    try (Home home = new Home(folder, database).start()) {
      home.read(
          "a.csv", HEAD + "ONE,1,10,EUR\nONE,1,20,EUR\nONE,1,30,EUR\nTWO,1,1,EUR\nTWO,1,2,EUR\n");
      home.read("b.csv", HEAD + "ONE,1,10,EUR\nONE,1,25,EUR\nONE,1,30,EUR\nTWO,1,5,EUR\n");

      Home.Output partly = home.command("release", "--replace", "--batch", "b.csv");
      assertThat(partly.status()).isEqualTo(3);
      assertThat(partly.err()).contains(id(home, "1.00"), id(home, "2.00"), "--replaces");
      assertThat(delivered(home)).isEqualTo(Map.of("ONE", "65.00", "TWO", "3.00"));

      home.fine("release", id(home, "5.00"), "--replaces", id(home, "2.00"));
      assertThat(delivered(home)).containsEntry("TWO", "6.00");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aFurtherLineIsReleasedOnceAndWhatIsDismissedIsSkipped(Database database) {
    try (Home home = new Home(folder, database).start()) {
      home.read("a.csv", HEAD + "C,1,10,EUR\nC,2,20,EUR\n");
      home.read("b.csv", HEAD + "C,1,11,EUR\nC,2,22,EUR\nC,3,lots,EUR\n");

      home.fine("release", id(home, "11.00"));
      assertThat(home.command("release", id(home, "11.00")).status()).isEqualTo(1);
      assertThat(home.command("dismiss", id(home, "10.00")).err()).contains("It is open");
      assertThat(home.command("release").status()).isEqualTo(2);
      home.fine("dismiss", "--batch", "b.csv", "--state", "held", "--reason", "Not ours");
      home.fine("dismiss", "--batch", "b.csv", "--state", "rejected");
      home.read("c.csv", HEAD + "C,2,22,EUR\nC,3,3,EUR\n");

      assertThat(delivered(home)).isEqualTo(Map.of("C", "44.00"));
      assertThat(home.count(State.SKIPPED)).isEqualTo(2);
      assertThat(home.fine("search", "--state", "skipped").out()).contains("Not ours");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWithdrawnBatchMakesWayForTheRightOneAndLosesNoOtherBatchsRow(Database database) {
    try (Home home = new Home(folder, database).start()) {
      home.read("wrong.csv", HEAD + "C,1,10,EUR\nC,2,2000,EUR\n").flush();
      home.read("b.csv", HEAD + "C,1,10,EUR\n").read("c.csv", HEAD + "C,01,10,EUR\n");

      assertThat(home.command("withdraw", "wrong.csv", "--reason", "Cents").status()).isEqualTo(3);
      home.fine("withdraw", "wrong.csv");
      assertThat(delivered(home)).isEqualTo(Map.of("C", "0.00"));
      assertThat(home.command("withdraw", "b.csv").status()).isEqualTo(3);
      home.fine("release", "--batch", "c.csv");
      home.read("right.csv", HEAD + "C,1,10,EUR\nC,2,20,EUR\n");

      assertThat(delivered(home)).isEqualTo(Map.of("C", "30.00"));
      assertThat(home.count(State.HELD)).isZero();
      assertThat(home.fine("trace", "wrong.csv").out()).contains("is withdrawn", "Reason: Cents");
    }
  }

  @Test
  void aRowThatAWithdrawalHeldCountsOnceIfItsFileIsReadAgain() {
    try (Home home = new Home(folder, Database.SQLITE).start()) {
      home.read("a.csv", HEAD + "C,1,10,EUR\n").read("b.csv", HEAD + "C,01,10,EUR\n");
      home.command("withdraw", "a.csv");
      home.read("copy.csv", HEAD + "C,01,10,EUR\n");

      assertThat(home.command("release", "E2-0").status()).isEqualTo(1);
      assertThat(delivered(home)).isEqualTo(Map.of("C", "10.00"));
    }
  }

  @Test
  void aRowThatAWithdrawalHeldCountsOnceIfItsIdComesAgain() {
    String head = "companyId,lineId,amount,currency,note\n";
    try (Home home =
        new Home(folder, Database.SQLITE).set("entry.id", "${header.lineId}").start()) {
      home.read("a.csv", head + "C,7,10,EUR,a\n").read("b.csv", head + "C,7,10,EUR,b\n");
      home.command("withdraw", "a.csv");
      home.read("right.csv", head + "C,7,10,EUR,c\n");

      assertThat(home.command("release", "E2-0").status()).isEqualTo(1);

      home.read("d.csv", head + "C,7,10,EUR,d\n");
      home.command("withdraw", "right.csv");
      assertThat(home.command("release", "E2-0", "E4-0").err()).contains("E4-0", "the same id");
      assertThat(delivered(home)).isEqualTo(Map.of("C", "10.00"));
    }
  }

  @Test
  void anInvoiceWhoseCorrectionIsWithdrawnCanBeSentAgain() {
    try (Home home = new Home(folder, Database.SQLITE).start()) {
      home.read("a.csv", HEAD + "C,1,100,EUR\n").read("a.csv", HEAD + "C,1,120,EUR\n");
      home.fine("release", "--replace", "--batch", "a.csv");

      assertThat(home.command("withdraw", "a.csv").err()).contains("Several batches", "B1", "B2");
      assertThat(home.fine("withdraw", "B2").out()).contains("stay taken back");
      home.read("again.csv", HEAD + "C,1,100,EUR\n");

      assertThat(delivered(home)).isEqualTo(Map.of("C", "100.00"));
    }
  }

  @Test
  void aWithdrawalThatIsCutOffShowsInReconcileAndCanBeFinished() {
    int[] commitsLeft = {Integer.MAX_VALUE};
    try (Home home = new Home(folder, Database.SQLITE).start()) {
      home.read(
              "a.csv",
              IntStream.range(0, 4500)
                  .mapToObj(i -> "C," + i + ",1,EUR\n")
                  .collect(Collectors.joining("", HEAD, "")))
          .flush();
      home.close();
      Store.Commits failing =
          commit -> {
            if (commitsLeft[0]-- == 0) {
              throw new SQLException("The power is off");
            }
            commit.run();
          };
      var database = new StoreSettings(Sql.of(home).url(), null, null);
      try (Store store = Store.open(database, home.clock, null, failing)) {
        commitsLeft[0] = 2;
        assertThatThrownBy(() -> new Withdrawal(store, new Signature("ann", null)).withdraw("B1"))
            .isInstanceOf(StoreException.class);
      }

      assertThat(home.command("reconcile").out()).contains("2500 entries are not taken back yet");
      home.fine("withdraw", "a.csv");
      assertThat(delivered(home.start())).isEqualTo(Map.of("C", "0.00"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBlockedDeliveryIsRetriedAndADeliveredOneIsSentAgainUnchanged(Database database) {
    try (Receiver receiver = Receiver.start().answer(Receiver.Answer.status(410));
        Home home = new Home(folder, database).set("delivery.http.url", receiver.url()).start()) {
      String id =
          home.read("a.csv", HEAD + "C,1,10,EUR\n")
              .flush()
              .documents()
              .get(0)
              .get("aggregateId")
              .asText();
      assertThat(home.command("redeliver", id, "--sink", "http").err()).contains("`retry`");
      receiver.answer(Receiver.Answer.status(200));

      home.fine("retry", "--reason", "The ledger is back");
      home.flush();
      home.fine("redeliver", id);
      assertThat(delivered(home)).isEqualTo(Map.of("C", "10.00"));

      assertThat(receiver.requests())
          .hasSize(3)
          .extracting(Receiver.Request::text)
          .containsOnly(receiver.requests().get(0).text());
      assertThat(home.status().deliveries().get("http").delivered()).isEqualTo(1);
      List<String> kinds =
          home.fine("trace", id, "--json").json().get("timeline").findValuesAsText("kind");
      assertThat(kinds)
          .containsSubsequence("sealed", "attempt", "retry", "delivered", "redeliver", "delivered");
      assertThat(kinds).filteredOn("delivered"::equals).hasSize(4);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aRejectedFileIsReadAgainWithTodaysSettingsUnlessItIsGone(Database database)
      throws IOException {
    try (Home home = new Home(folder, database).start()) {
      home.read("odd.csv", "companyId,invoiceId,zork\nC,1,10.00\n")
          .read("gone.csv", "companyId,invoiceId,amount\nD,1,\n");
      home.set("input.columns.amount", "zork").restart();

      home.fine("reprocess", "odd.csv");
      home.awaitCount(State.OPEN, 1);
      assertThat(delivered(home)).isEqualTo(Map.of("C", "10.00"));

      Files.delete(
          folder.resolve(
              home.fine("trace", "gone.csv", "--json").json().at("/batch/path").asText()));
      Home.Output gone = home.command("reprocess", "gone.csv");
      assertThat(gone.status()).isEqualTo(1);
      assertThat(gone.err()).contains("is gone");
    }
  }

  @Test
  void aLineCorrectedToItsNeighboursAmountDoesNotReplaceThatNeighbour() {
    String head = "companyId,invoiceId,amount,currency,item,invoiceDate\n";
    try (Home home = new Home(folder, Database.SQLITE).start()) {
      home.read("a.csv", head + "C,1,50,EUR,saw,\nC,1,100,EUR,drill,\nD,,7,EUR,tape,2026-12-31\n");
      home.read(
          "b.csv", head + "C,1,100,EUR,drill,\nC,1,100,EUR,saw,\nD,9,7,EUR,tape,2026-12-31\n");

      home.fine("release", "--replace", "--batch", "b.csv");

      assertThat(delivered(home)).isEqualTo(Map.of("C", "200.00", "D", "7.00"));
    }
  }

  @Test
  void withAnIdOfTheUsersOwnTheEntryWithThatIdIsReplaced() {
    String head = "companyId,invoiceId,amount,currency,lineNo\n";
    try (Home home =
        new Home(folder, Database.SQLITE)
            .set("entry.id", "${header.invoiceId}/${header.lineNo}")
            .start()) {
      home.read("a.csv", head + "C,1,10,EUR,1\nC,1,20,EUR,2\n")
          .read("b.csv", head + "C,1,25,EUR,2\n")
          .read("c.csv", head + "C,1,27,EUR,2\n");

      home.fine("release", "--replace", "E2-0", "E3-0");

      assertThat(delivered(home)).isEqualTo(Map.of("C", "37.00"));
    }
  }

  @Test
  void aBlockedServiceCallIsRetriedOrItsEntryDismissed() {
    try (Receiver service = Receiver.start().answer(Receiver.Answer.status(410));
        Home home = new Home(folder, Database.SQLITE).set("service.url", service.url()).start()) {
      home.read("a.csv", HEAD + "C,1,10,EUR\nC,2,20,EUR\n");
      Home.await().until(() -> home.status().blockedCalls() == 2);
      service.answer(Receiver.Answer.status(204));

      home.fine("dismiss", id(home, "10.00"));
      home.fine("retry", id(home, "20.00"));

      assertThat(delivered(home)).isEqualTo(Map.of("C", "20.00"));
      assertThat(home.fine("trace", id(home, "20.00")).out())
          .containsSubsequence("HTTP 410", "retry", "HTTP 204", "Sealed");
    }
  }

  @ParameterizedTest
  @EnumSource
  void correctedEInvoicesThatAllNameTheOriginalLeaveOnlyTheLast(Database database) {
    try (Home home = new Home(folder, database).start()) {
      home.read("1.xml", eInvoice("R-1", "380", "100.00", "none")).flush();
      home.read("2.xml", eInvoice("R-2", "384", "120.00", "R-1"));
      home.fine("release", "--replace", "E2-0");
      assertThat(home.command("release", "--replace", "E2-0").status()).isEqualTo(1);
      home.read("3.xml", eInvoice("R-3", "384", "130.00", "R-1"))
          .read("4.xml", eInvoice("R-4", "384", "140.00", "R-1"));
      assertThat(delivered(home)).containsOnly(Map.entry("Corrector", "120.00"));

      home.fine("release", "--replace", id(home, "130.00"), id(home, "140.00"));

      assertThat(delivered(home)).containsOnly(Map.entry("Corrector", "140.00"));
    }
  }

  @Test
  void aRepeatWithinItsBatchReplacesNeitherItsTwinNorAnotherCompanysEntry() {
    try (Home home = new Home(folder, Database.SQLITE).start()) {
      home.read("a.csv", HEAD + "C,1,10,EUR\nC,1,10,EUR\n").read("b.csv", HEAD + "D,1,7,EUR\n");

      assertThat(home.command("release", "--replace", "--batch", "a.csv").status()).isEqualTo(1);
      assertThat(home.command("release", "E1-1", "--replaces", "E2-0").err())
          .contains("another company");

      assertThat(delivered(home)).isEqualTo(Map.of("C", "10.00", "D", "7.00"));
    }
  }

  @Test
  void anInvoiceCanBeSentAgainOnceItsCorrectionsAreDismissedOrAllWithdrawn() {
    try (Home home = new Home(folder, Database.SQLITE).start()) {
      String first = HEAD + "C,1,100,EUR\nD,1,10,EUR\n";
      home.read("a.csv", first)
          .read("b.csv", HEAD + "C,1,120,EUR\n")
          .read("c.csv", HEAD + "C,1,130,EUR\n")
          .read("d.csv", HEAD + "D,1,12,EUR\n")
          .close();
      home.fine("release", "--replace", "E2-0", "E3-0", "E4-0");

      home.fine("dismiss", "E4-0");
      home.fine("withdraw", "c.csv");
      home.fine("withdraw", "b.csv");

      home.start().read("again.csv", first);
      // A dismissed row is still a row of its invoice, so a person confirms that one.
      home.fine("release", "--batch", "again.csv");

      assertThat(delivered(home)).isEqualTo(Map.of("C", "100.00", "D", "10.00"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aWithdrawalTakesBackWhatWasReprocessedBeforeItAndNotAfter(Database database) {
    try (Home home = new Home(folder, database).start()) {
      String text = "companyId,invoiceId,zork\nC,1,10.00\n";
      home.read("odd.csv", text).set("input.columns.amount", "zork").restart();
      home.fine("reprocess", "B1");
      home.awaitCount(State.OPEN, 1).read("copy.csv", text);

      assertThat(home.fine("withdraw", "copy.csv").out()).contains("also came as B2");
      assertThat(delivered(home)).isEqualTo(Map.of("C", "10.00"));
      assertThat(home.fine("withdraw", "odd.csv").out()).contains("reprocessed as B2");
      assertThat(delivered(home)).isEqualTo(Map.of("C", "0.00"));

      home.fine("reprocess", "B1");
      home.awaitCount(State.OPEN, 1);
      home.fine("withdraw", "B1");
      assertThat(delivered(home)).isEqualTo(Map.of("C", "10.00"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aBatchThatIsWithdrawnHalfReadIsNotReadOn(Database database) {
    String text =
        IntStream.range(0, 30)
            .mapToObj(i -> "C," + i + ",1,EUR\n")
            .collect(Collectors.joining("", HEAD, ""));
    AtomicInteger slicesLeft = new AtomicInteger(1);
    try (Home home = new Home(folder, database).set("intake.slice-size", 10)) {
      home.commits(
              commit -> {
                if (Home.isCommittingASlice() && slicesLeft.getAndDecrement() <= 0) {
                  throw new SQLException("The disk is full");
                }
                commit.run();
              })
          .start();
      Inbox.drop(home.inbox(), "a.csv", text);
      home.awaitCount(State.OPEN, 10).close();

      home.fine("withdraw", "a.csv");
      home.commits(Store.Commits.PLAIN).start().read("again.csv", text);

      assertThat(delivered(home)).isEqualTo(Map.of("C", "30.00"));
      assertThat(home.count(State.SKIPPED)).isEqualTo(10);
    }
  }

  @Test
  void anInvoiceWhoseCorrectionGotNoCallBackAndIsDismissedCanBeSentAgain() {
    try (Receiver service = Receiver.start().answer(Receiver.Answer.status(202));
        Home home = new Home(folder, Database.SQLITE).start()) {
      home.read("a.csv", HEAD + "C,1,100,EUR\n").read("b.csv", HEAD + "C,1,120,EUR\n");
      home.set("service.url", service.url()).set("service.callback-timeout", "1ms").restart();
      home.fine("release", "--replace", "E2-0");
      home.awaitCount(State.HELD, 1);

      home.fine("dismiss", "E2-0");
      service.answer(Receiver.Answer.status(204));
      home.read("again.csv", HEAD + "C,1,100,EUR\n").fine("release", "E3-0");

      assertThat(delivered(home)).isEqualTo(Map.of("C", "100.00"));
    }
  }

  @Test
  void theTraceHidesTheSecretsThatARefusalQuotes() {
    var refusal =
        new Receiver.Answer(410, Map.of(), "No k3y-of-ours for ?code=s1gned", Duration.ZERO);
    try (Receiver receiver = Receiver.start().answer(refusal);
        Home home =
            new Home(folder, Database.SQLITE)
                .set("delivery.http.url", receiver.url() + "?code=s1gned")
                .set("delivery.http.headers.Authorization", "Bearer k3y-of-ours")
                .start()) {
      home.read("a.csv", HEAD + "C,1,10,EUR\n").flush();

      assertThat(home.fine("trace", "E1-0").out())
          .contains("No (hidden) for ?(hidden)")
          .doesNotContain("k3y", "s1gned");
    }
  }

  private static String id(Home home, String amount) {
    for (JsonNode entry : home.fine("search", "--json").json()) {
      if (entry.path("amount").asText().equals(amount)) {
        return entry.get("entryId").asText();
      }
    }
    throw new AssertionError("No entry has the amount " + amount);
  }

  /**
   * What the outbox adds up to by company, once everything has reached it and the store is sound.
   */
  private static Map<String, String> delivered(Home home) {
    Map<String, BigDecimal> net = new HashMap<>();
    for (JsonNode aggregate : home.awaitCount(State.WAITING, 0).flush().documents()) {
      aggregate
          .get("entries")
          .forEach(
              entry ->
                  net.merge(
                      aggregate.get("companyId").asText(),
                      new BigDecimal(entry.get("amount").asText()),
                      BigDecimal::add));
    }
    home.fine("reconcile");
    return net.entrySet().stream()
        .collect(Collectors.toMap(Map.Entry::getKey, sum -> sum.getValue().toPlainString()));
  }
}
