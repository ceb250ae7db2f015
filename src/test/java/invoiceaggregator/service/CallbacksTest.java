package invoiceaggregator.service;

import static invoiceaggregator.service.Worker.HEADER;
import static invoiceaggregator.service.Worker.awaitCalls;
import static invoiceaggregator.service.Worker.call;
import static invoiceaggregator.service.Worker.callbackUrl;
import static invoiceaggregator.service.Worker.entry;
import static invoiceaggregator.service.Worker.entryId;
import static invoiceaggregator.service.Worker.invoice;
import static invoiceaggregator.service.Worker.post;
import static invoiceaggregator.service.Worker.results;
import static invoiceaggregator.testing.Home.await;
import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.completion.Flush;
import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Ports;
import invoiceaggregator.testing.Postgres;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Receiver.Answer;
import invoiceaggregator.testing.Workload;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CallbacksTest {
  @TempDir Path folder;
  @AutoClose final Receiver service = Receiver.start();

  private Home home(Database database) {
    service.answer(Answer.status(202));
    return new Home(folder, database)
        .set("service.url", service.url())
        .set("console.port", Ports.free());
  }

  private String url(String invoice) {
    return callbackUrl(call(service, invoice));
  }

  @ParameterizedTest
  @EnumSource
  void aCallbackCountsOnceAfterARestartAndThreeWeeks(Database database) {
    try (Home home =
        home(database).start().read("a.csv", HEADER + "C1,A,1,EUR\nC1,B,2,EUR\nC1,C,4,EUR\n")) {
      awaitCalls(home, "callback", 3);
      home.close();
      home.clock.advance(Duration.ofDays(21));
      home.start();

      assertThat(post(url("A"), "{\"n\":1}").body()).contains("accepted");
      HttpResponse<String> repeat = post(url("A"), "{\"n\":2}");
      assertThat(post(url("B"), "").statusCode()).isEqualTo(200);
      assertThat(post(url("C") + "/failure", "Out of stock").statusCode()).isEqualTo(200);
      home.awaitCount(State.WAITING, 0).flush();
      assertThat(post(url("A") + "/failure", "Too late").body()).contains("ignored");
      assertThat(post(url("C"), "{}").body()).contains("ignored");

      assertThat(repeat.statusCode()).isEqualTo(200);
      assertThat(repeat.body()).contains("ignored");
      assertThat(results(home.flush())).isEqualTo(Map.of("A", "{\"n\":1}", "B", ""));
      assertThat(entry(home, call(service, "C")).reason).contains("Out of stock");
      assertThat(home.count(State.REJECTED)).isEqualTo(1);
      assertThat(service.requests()).hasSize(3);
    }
  }

  @ParameterizedTest
  @EnumSource
  void wrongCallbacksChangeNothing(Database database) {
    try (Home home = home(database).start().read("a.csv", HEADER + "C1,A,1,EUR\nC1,B,2,EUR\n")) {
      String url = url("A");
      String othersSignature =
          url.replace(entryId(call(service, "A")), entryId(call(service, "B")));
      String base = home.service().url() + Callbacks.PATH;
      for (String unknown :
          List.of(
              othersSignature, url + "0", url + "/more", base, base + "failure", base + "E1-0.")) {
        assertThat(post(unknown, "{}").statusCode()).as(unknown).isEqualTo(404);
      }
      for (String body :
          List.of("done", "[]", "{} {}", "{\"a\":", "{\"a\":".repeat(60) + 1 + "}".repeat(60))) {
        assertThat(post(url, body).statusCode()).as(body).isEqualTo(400);
      }
      assertThat(post(url, "{\"a\":\"" + "x".repeat(Callbacks.LARGEST_RESULT) + "\"}").statusCode())
          .isEqualTo(413);

      assertThat(post(url, "{\"n\":1}").body()).contains("accepted");
      assertThat(results(home.awaitCount(State.OPEN, 1).flush()))
          .isEqualTo(Map.of("A", "{\"n\":1}"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void aCallbackMayComeBeforeItsCallHasEnded(Database database) {
    try (Home home = home(database)) {
      service.handle(
          call -> {
            assertThat(post(callbackUrl(call), "{\"early\":true}").body()).contains("accepted");
            return invoice(call).equals("lost") ? Answer.drop() : Answer.status(202);
          });
      home.start().read("a.csv", HEADER + "C1,A,1,EUR\nC1,lost,2,EUR\n").awaitCount(State.OPEN, 2);
      await().until(() -> service.requests().size() == 2);

      home.restart().advance(Duration.ofDays(40)).awaitCount(State.AGGREGATED, 2);

      assertThat(results(home.flush()).values())
          .containsExactly("{\"early\":true}", "{\"early\":true}");
      assertThat(service.requests()).hasSize(2);
    }
  }

  @ParameterizedTest
  @EnumSource
  void silenceHoldsAnEntryAndALateAnswerCountsUnlessItWasDismissed(Database database) {
    try (Home home = home(database).set("service.callback-timeout", "14d").start()) {
      home.read(
          "a.csv",
          HEADER + "C1,late,1,EUR\nC1,dismissed,2,EUR\nC1,released,4,EUR\nC1,unwanted,8,EUR\n");
      awaitCalls(home, "callback", 4);
      assertThat(
              home.command("dismiss", entryId(call(service, "unwanted")), "--reason", "test")
                  .status())
          .isZero();

      home.advance(Duration.ofDays(21)).awaitCount(State.HELD, 3);
      assertThat(entry(home, call(service, "late")).reason).contains("callback-timeout");
      assertThat(
              home.command("dismiss", entryId(call(service, "dismissed")), "--reason", "test")
                  .status())
          .isZero();
      assertThat(
              home.command("release", entryId(call(service, "released")), "--reason", "test")
                  .status())
          .isZero();
      assertThat(post(url("dismissed"), "{}").body()).contains("ignored");
      assertThat(post(url("unwanted"), "{}").body()).contains("ignored");
      assertThat(post(url("late"), "{\"n\":1}").body()).contains("accepted");

      assertThat(results(home.awaitCount(State.OPEN, 2).flush()))
          .isEqualTo(Map.of("late", "{\"n\":1}", "released", ""));
      assertThat(home.count(State.SKIPPED)).isEqualTo(2);
      assertThat(service.requests()).hasSize(4);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aReleasedLookAlikeIsCalledAndHeldAgainIfNoAnswerComes(Database database) {
    try (Home home = home(database).start().read("a.csv", HEADER + "C1,A,1,EUR\nC1,A,1,EUR\n")) {
      awaitCalls(home, "callback", 1);
      post(url("A"), "{}");
      assertThat(home.command("release", "--batch", "a.csv", "--reason", "test").status()).isZero();
      await().until(() -> service.requests().size() == 2);
      awaitCalls(home, "callback", 1);

      home.advance(Duration.ofDays(31)).awaitCount(State.WAITING, 0);

      assertThat(home.count(State.HELD)).isEqualTo(1);
    }
  }

  @ParameterizedTest
  @EnumSource
  void callbacksThatRaceWithSealsEachLandInOneAggregate(Database database) {
    try (Home home = home(database).set("completion.timeout", "1ms").start()) {
      var expected = Workload.of(120, 2).withFiles(1).writeTo(home.inbox());
      awaitCalls(home, "callback", 120);
      List<String> urls = service.requests().stream().map(Worker::callbackUrl).toList();
      post(urls.get(0), "{}");
      home.awaitCount(State.AGGREGATED, 1);

      Runnable answerAll =
          () -> urls.forEach(url -> assertThat(post(url, "{}").statusCode()).isEqualTo(200));
      var workers =
          CompletableFuture.allOf(
              CompletableFuture.runAsync(answerAll, task -> new Thread(task).start()),
              CompletableFuture.runAsync(answerAll, task -> new Thread(task).start()));
      while (!workers.isDone()) {
        Flush.all(home.service().store(), null, (tx, aggregates) -> {});
      }
      workers.join();

      home.awaitCount(State.AGGREGATED, 120).flush().assertMatches(expected);
    }
  }

  @ParameterizedTest
  @EnumSource
  void pauseStopsIntakeOrDeliveriesAndNothingElse(Database database) {
    try (Home home = home(database).start().read("a.csv", HEADER + "C1,A,1,EUR\n")) {
      awaitCalls(home, "callback", 1);
      home.command("pause");
      home.restart();
      Path dropped = Inbox.drop(home.inbox(), "b.csv", HEADER + "C1,B,2,EUR\n");
      post(url("A"), "{}");
      home.awaitCount(State.OPEN, 1).advance(Duration.ofMinutes(6));
      await().until(() -> home.outbox().size() == 1);
      assertThat(dropped).exists();
      assertThat(home.command("status", "--json").json().get("paused").asBoolean()).isTrue();

      home.command("resume");
      home.command("pause", "--deliveries");
      post(url("B"), "{}");
      home.awaitCount(State.OPEN, 1).advance(Duration.ofMinutes(6)).awaitCount(State.AGGREGATED, 2);
      home.restart().read("c.csv", HEADER + "C1,C,4,EUR\n");
      assertThat(home.outbox().size()).isEqualTo(1);

      home.command("resume");
      await().until(() -> home.outbox().size() == 2);
    }
  }

  @ParameterizedTest
  @EnumSource
  void anAnsweredEntrysGroupWaitsForTheRestOfItsFile(Database database) {
    try (Home home =
        home(database)
            .start()
            .read("long.csv", HEADER + "Long,A,1,EUR\n")
            .read("short.csv", HEADER + "Short,B,1,EUR\n")) {
      home.service()
          .store()
          .change(
              tx -> {
                var batch = tx.batches().byId(1).orElseThrow();
                tx.batches()
                    .extend(batch, batch.hash(), batch.length(), 1, tx.nodes().all().get(0));
              });
      post(url("A"), "{}");
      home.awaitCount(State.OPEN, 1);
      post(url("B"), "{}");

      home.awaitCount(State.OPEN, 2).advance(Duration.ofMinutes(6)).awaitCount(State.AGGREGATED, 1);

      assertThat(entry(home, call(service, "A")).state()).isEqualTo(State.OPEN);
    }
  }

  @Test
  void aCallbackIsTakenByAnyNodeBehindThePublicUrl() {
    String database = Postgres.shared().newDatabase();
    int port = Ports.free();
    try (Home first =
            home(Database.SQLITE)
                .set("database.url", database)
                .set("console.public-url", "http://127.0.0.1:" + port);
        Home second =
            new Home(folder.resolve("second"), Database.SQLITE)
                .set("database.url", database)
                .set("service.url", service.url())
                .set("console.port", port)) {
      awaitCalls(first.start().read("a.csv", HEADER + "C1,A,1,EUR\n"), "callback", 1);
      first.close();
      second.start();

      assertThat(post(url("A"), "{\"n\":1}").statusCode()).isEqualTo(200);

      assertThat(results(second.awaitCount(State.OPEN, 1).flush()))
          .isEqualTo(Map.of("A", "{\"n\":1}"));
    }
  }
}
