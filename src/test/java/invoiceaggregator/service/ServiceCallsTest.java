package invoiceaggregator.service;

import static invoiceaggregator.service.Worker.HEADER;
import static invoiceaggregator.service.Worker.awaitCalls;
import static invoiceaggregator.service.Worker.call;
import static invoiceaggregator.service.Worker.calls;
import static invoiceaggregator.service.Worker.entry;
import static invoiceaggregator.service.Worker.invoice;
import static invoiceaggregator.service.Worker.results;
import static invoiceaggregator.testing.Home.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Outbox.Aggregate;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Receiver.Answer;
import invoiceaggregator.testing.Receiver.Request;
import invoiceaggregator.testing.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ServiceCallsTest {
  @TempDir Path folder;
  @AutoClose final Receiver service = Receiver.start();

  private Home home(Database database) {
    return new Home(folder, database).set("service.url", service.url() + "/a%2Fb?code=x%26y");
  }

  @ParameterizedTest
  @EnumSource
  void eachAnswerDecidesItsEntryAndDuplicatesAreNotCalled(Database database) {
    service.handle(
        call ->
            switch (invoice(call)) {
              case "result" -> Answer.json("{\"rate\": 0.10,\n \"name\": \"Łódź\"}");
              case "odd" -> Answer.json("{\"text\": \"\\u0000 \\ud800\"}");
              case "none" -> Answer.status(204);
              case "bad" -> Answer.status(400).withBody("No such\naccount");
              default -> Answer.status(422).withBody("Closed period");
            });
    String rows =
        "companyId,invoiceId,amount,X-Column,Content-Encoding,CamelHttpPath\n"
            + Stream.of("result", "odd", "none", "bad", "closed")
                .map(n -> "Ç1," + n + ",1.50,a,gzip,/b\n")
                .collect(Collectors.joining());
    try (Home home = home(database).set("service.headers.X-Key", "k1").start()) {
      home.read("a.csv", rows).awaitCount(State.OPEN, 3).awaitCount(State.REJECTED, 2);
      home.read("b.csv", "companyId,invoiceId,amount\nÇ1,result,1.5\n")
          .awaitCount(State.DUPLICATE, 1);

      assertThat(results(home.flush()))
          .containsOnlyKeys("result", "odd", "none")
          .containsEntry("result", "{\"rate\":0.1,\"name\":\"Łódź\"}")
          .containsEntry("none", "");
      assertThat(entry(home, call(service, "result")).result).contains("0.10");
      assertThat(entry(home, call(service, "bad")).reason).contains("400", "No such\\naccount");
      assertThat(entry(home, call(service, "closed")).reason).contains("422", "Closed period");
      assertThat(service.requests())
          .hasSize(5)
          .extracting(call -> call.header("Idempotency-Key"))
          .doesNotHaveDuplicates();
      Request call = call(service, "result");
      assertThat(call.method() + " " + call.path()).isEqualTo("POST /a%2Fb?code=x%26y");
      assertThat(call.json().get("companyId").asText()).isEqualTo("Ç1");
      assertThat(call.json().get("amount").textValue()).isEqualTo("1.50");
      assertThat(call.header("X-Key")).isEqualTo("k1");
      assertThat(call.header("Content-Type")).startsWith("application/json");
      assertThat(call.headers().keySet())
          .map(name -> name.toLowerCase(Locale.ROOT))
          .doesNotContain("x-column", "content-encoding", "companyid", "amount", "callbackurl");
    }
  }

  @ParameterizedTest
  @EnumSource
  void callsRunUpToTheBoundWhileTheStoreStaysFree(Database database) {
    var gate = new CountDownLatch(1);
    service.handle(
        call -> {
          gate.await();
          return Answer.status(204);
        });
    try (Home home = home(database).set("service.concurrency", 5).start()) {
      var expected = Workload.of(60, 4).withFiles(1).writeTo(home.inbox());
      await().until(() -> service.inFlight() == 5);

      home.read("again.csv", Workload.HEADER + "\n" + Workload.of(60, 4).row(0).csv() + "\n")
          .awaitCount(State.DUPLICATE, 1);
      gate.countDown();

      home.awaitCount(State.OPEN, 60).flush().assertMatches(expected);
      assertThat(service.mostInFlight()).isEqualTo(5);
      assertThat(service.requests()).hasSize(60);
    }
  }

  @ParameterizedTest
  @EnumSource
  void retriesAreKeptInTheStoreWithTheirKeyAndTheirWait(Database database) {
    service.handle(
        call ->
            invoice(call).equals("A")
                ? Answer.status(429).withHeader("Retry-After", "7200")
                : Answer.status(204));
    try (Home home = home(database).start().read("a.csv", HEADER + "C1,A,1,EUR\n")) {
      call(service, "A");
      awaitCalls(home, "pending", 1);

      home.restart()
          .advance(Duration.ofMinutes(119))
          .read("b.csv", HEADER + "C1,B,1,EUR\n")
          .awaitCount(State.OPEN, 1);
      assertThat(calls(service, "A")).hasSize(1);
      service.answer(Answer.status(204));
      home.advance(Duration.ofMinutes(2)).awaitCount(State.WAITING, 0);

      assertThat(calls(service, "A"))
          .hasSize(2)
          .extracting(call -> call.header("Idempotency-Key"))
          .containsOnly(call(service, "A").header("Idempotency-Key"));
      assertThat(results(home.flush())).containsOnlyKeys("A", "B");
    }
  }

  @ParameterizedTest
  @EnumSource
  void aServiceThatIsDownIsProbed(Database database) {
    service.answer(Answer.status(503).withHeader("Retry-After", "600"));
    try (Home home = home(database).set("service.concurrency", 4).start()) {
      var expected = Workload.of(200, 5).withFiles(1).writeTo(home.inbox());
      await().until(() -> service.requests().size() >= 5);
      awaitCalls(home, "pending", 200);
      int first = service.requests().size();
      assertThat(first).isLessThan(5 + 4);

      for (int probes = 1; probes <= 3; probes++) {
        int calls = first + probes;
        home.advance(Duration.ofMinutes(11));
        await().until(() -> service.requests().size() >= calls);
        awaitCalls(home, "pending", 200);
        assertThat(service.requests()).hasSize(calls);
      }

      service.answer(Answer.status(204));
      home.advance(Duration.ofMinutes(11))
          .awaitCount(State.WAITING, 0)
          .flush()
          .assertMatches(expected);
    }
  }

  @ParameterizedTest
  @EnumSource
  void answersThatCannotBeUsedBlockTheCallUntilItIsRetried(Database database) {
    service.handle(
        call ->
            switch (invoice(call)) {
              case "page" -> Answer.json("<html>Log in</html>");
              case "list" -> Answer.json("[1]");
              case "huge" -> Answer.json("{\"a\":\"" + "x".repeat(2 << 20) + "\"}");
              default -> Answer.status(302).withHeader("Location", service.url() + "/moved");
            });
    try (Home home = home(database).start()) {
      home.read("a.csv", HEADER + "C1,page,1,EUR\nC1,list,1,EUR\nC1,huge,1,EUR\nC1,moved,1,EUR\n");
      await()
          .until(
              () ->
                  home.advance(Duration.ofSeconds(5))
                          .service()
                          .store()
                          .read(tx -> tx.calls().queue().count("blocked"))
                      == 4);
      assertThat(service.requests()).hasSize(4 * 5);
      assertThat(home.count(State.WAITING)).isEqualTo(4);

      service.answer(Answer.status(204));
      assertThat(home.command("retry").status()).isZero();

      home.awaitCount(State.OPEN, 4);
    }
  }

  @ParameterizedTest
  @EnumSource
  void queuedCallsHoldTheirCompanysGroupForAnHourAndCallbacksDoNot(Database database) {
    service.handle(
        call ->
            switch (invoice(call)) {
              case "slow" -> Answer.status(503).withHeader("Retry-After", "1200");
              case "stuck" -> Answer.status(503).withHeader("Retry-After", "86400");
              case "later" -> Answer.status(202);
              default -> Answer.status(204);
            });
    try (Home home = home(database).start()) {
      home.read(
              "a.csv",
              HEADER
                  + "Slow,1,1,EUR\nSlow,slow,1,EUR\nStuck,1,1,EUR\nStuck,stuck,1,EUR\nLater,1,1,EUR\nLater,later,1,EUR\n")
          .awaitCount(State.OPEN, 3);
      awaitCalls(home, "callback", 1);
      awaitCalls(home, "pending", 2);

      home.advance(Duration.ofMinutes(6)).awaitCount(State.AGGREGATED, 1);
      service.answer(Answer.status(204));
      home.advance(Duration.ofMinutes(15)).awaitCount(State.OPEN, 3);
      home.advance(Duration.ofMinutes(6)).awaitCount(State.AGGREGATED, 3);
      assertThat(home.count(State.OPEN)).isEqualTo(1);
      home.advance(Duration.ofMinutes(35)).awaitCount(State.AGGREGATED, 4);
      // By now the stuck entry is too old to hold its company's next group.
      home.read("b.csv", HEADER + "Stuck,2,1,EUR\n").awaitCount(State.OPEN, 1);
      home.advance(Duration.ofMinutes(6)).awaitCount(State.AGGREGATED, 5);

      assertThat(home.flush().aggregates())
          .extracting(Aggregate::companyId, Aggregate::entryCount)
          .containsExactlyInAnyOrder(
              tuple("Later", 1L), tuple("Slow", 2L), tuple("Stuck", 1L), tuple("Stuck", 1L));
    }
  }
}
