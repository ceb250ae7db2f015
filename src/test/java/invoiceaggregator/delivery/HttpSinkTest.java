package invoiceaggregator.delivery;

import static invoiceaggregator.testing.Home.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import invoiceaggregator.app.RunOnce;
import invoiceaggregator.model.State;
import invoiceaggregator.store.Deliveries.Counts;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Receiver.Answer;
import invoiceaggregator.testing.Receiver.Request;
import invoiceaggregator.testing.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class HttpSinkTest {
  private static final String SECRET = "whsec_c2lnbmluZy1rZXktZm9yLXRoaXMtdGVzdA==";

  @TempDir Path folder;
  private final Receiver receiver = Receiver.start();
  private Home home;
  private int invoices;

  @AfterEach
  void stop() {
    try (receiver) {
      if (home != null) {
        home.close();
      }
    }
  }

  private Home home(Database database) {
    home = new Home(folder, database).set("delivery.http.url", receiver.url());
    return home;
  }

  /** Makes an aggregate of one new entry for each company. */
  private void seal(String... companies) {
    StringBuilder file = new StringBuilder("companyId,invoiceId,amount\n");
    for (String company : companies) {
      file.append(company).append(",N").append(++invoices).append(",1.00\n");
    }
    home.read(invoices + ".csv", file.toString()).command("flush");
  }

  private Counts counts() {
    return home.status().deliveries().get("http");
  }

  /** Skips the back-offs until the deliveries stand so. */
  private void hurryUntil(Counts wanted) {
    await()
        .untilAsserted(
            () -> {
              home.advance(Duration.ofSeconds(30));
              assertThat(counts()).isEqualTo(wanted);
            });
  }

  private static String company(Request request) {
    return request.json().get("companyId").asText();
  }

  private List<Request> requestsOf(String company) {
    return receiver.requests().stream()
        .filter(request -> company(request).equals(company))
        .toList();
  }

  @Test
  void requestsAreSignedWhetherHeldInMemoryOrSpooled() throws Exception {
    home(Database.SQLITE).set("delivery.http.secret", SECRET);
    Workload.of(9000, 1).withFiles(1).writeTo(home.inbox());
    home.start().awaitCount(State.OPEN, 9000);
    seal("M\u00fcller");
    home.flush();

    assertThat(receiver.requests()).hasSize(2).anyMatch(request -> request.body().length > 1 << 20);
    for (Request request : receiver.requests()) {
      String id = request.json().get("aggregateId").asText();
      new Webhook(SECRET)
          .verify(
              request.text(),
              request.headers().entrySet().stream()
                  .collect(
                      Collectors.toMap(
                          h -> h.getKey().toLowerCase(Locale.ROOT), Map.Entry::getValue)));
      assertThat(request.header("webhook-id")).isEqualTo(id);
      assertThat(request.header("Idempotency-Key")).isEqualTo('"' + id + '"');
      assertThat(folder.resolve("outbox/" + id + ".json")).hasBinaryContent(request.body());
    }
  }

  @Test
  void aRequestHasTheGivenAddressAndHeadersAndNoColumnOfAnInvoice() {
    String path = "/in%20box/a%2Fb?token=a%2Fb%26c+d&x=1";
    home(Database.SQLITE)
        .set("delivery.http.url", receiver.url() + path)
        .set("delivery.http.headers.Authorization", "Bearer a,b")
        .set("correlation", "companyId,X-Role,CamelHttpPath,CamelFileName,AGGREGATEID,Sequence")
        .start()
        .read(
            "a.csv",
            """
            companyId,invoiceId,amount,X-Role,CamelHttpPath,CamelFileName,AGGREGATEID,Sequence,Cookie
            "Smith, Jones",A,1.00,"admin, root",/other,other.json,other,7,a=b
            """);
    String id = home.flush().aggregates().get(0).aggregateId();

    Request request = receiver.requests().get(0);
    assertThat(request.method() + " " + request.path()).isEqualTo("POST " + path);
    assertThat(request.header("Authorization")).isEqualTo("Bearer a,b");
    assertThat(request.header("Content-Type")).startsWith("application/json");
    assertThat(request.headers().keySet())
        .map(name -> name.toLowerCase(Locale.ROOT))
        .isSubsetOf(
            "accept-encoding",
            "authorization",
            "connection",
            "content-length",
            "content-type",
            "host",
            "idempotency-key",
            "user-agent",
            "webhook-id",
            "webhook-timestamp");
    assertThat(folder.resolve("outbox/" + id + ".json")).exists();
  }

  @ParameterizedTest
  @EnumSource
  void whileTheReceiverIsDownFilesAreWrittenAndLaterEverythingArrives(Database database) {
    receiver.stop();
    home(database).set("completion.size", 10).start();

    var expected = Workload.of(600, 12).withFiles(3).writeTo(home.inbox());
    await().until(() -> home.count(State.OPEN) + home.count(State.AGGREGATED) == 600);
    home.command("flush");
    await().until(() -> home.status().deliveries().get("file").pending() == 0);
    home.outbox().assertMatches(expected);
    assertThat(counts()).isEqualTo(new Counts(home.outbox().size(), 0, 0));

    receiver.startAgain();
    hurryUntil(new Counts(0, 0, home.outbox().size()));

    Outbox.at(receiver).assertMatches(expected);
    for (String company : expected.keySet()) {
      assertThat(requestsOf(company))
          .map(request -> request.json().get("sequence").asInt())
          .isSorted();
    }
  }

  @Test
  void passingFaultsAreRetriedWithoutEndAndWithTheSameBytes() {
    Queue<Answer> faults = new ConcurrentLinkedQueue<>();
    for (int status : new int[] {0, 408, 429, 500, 503, 0, 408, 429, 500, 503}) {
      faults.add(Answer.status(status));
    }
    receiver.handle(request -> faults.isEmpty() ? Answer.status(200) : faults.remove());
    home(Database.SQLITE).start();
    seal("C1");

    hurryUntil(new Counts(0, 0, 1));

    assertThat(receiver.requests()).hasSize(11);
    assertThat(Outbox.at(receiver).size()).isOne();
  }

  @ParameterizedTest
  @EnumSource
  void aRefusalBlocksItsKeyAloneUntilRetry(Database database) {
    Map<String, Answer> answers =
        Map.of(
            "Refused", Answer.status(400),
            "Gone", Answer.status(410),
            "Moved", Answer.status(307).withHeader("Location", receiver.url() + "/elsewhere"),
            "Fine", Answer.status(200));
    receiver.handle(request -> answers.get(company(request)));
    home(database).start();
    seal("Refused", "Gone", "Moved", "Fine");
    seal("Refused", "Fine");

    hurryUntil(new Counts(1, 3, 2));

    assertThat(requestsOf("Refused")).hasSize(5);
    assertThat(requestsOf("Gone")).hasSize(1);
    assertThat(requestsOf("Moved")).hasSize(5).allMatch(request -> request.path().equals("/"));

    receiver.answer(Answer.status(204));
    home.service().store().change(tx -> tx.deliveries().queue("http").retry(0));
    hurryUntil(new Counts(0, 0, 6));
    assertThat(requestsOf("Refused"))
        .map(request -> request.json().get("sequence").asInt())
        .containsExactly(1, 1, 1, 1, 1, 1, 2);
  }

  @Test
  void retryAfterIsHonouredWithoutHoldingTheOnlyThread() {
    List<Long> tries = new ArrayList<>();
    receiver.handle(
        request -> {
          synchronized (tries) {
            return company(request).equals("Busy")
                    && tries.add(home.clock.millis())
                    && tries.size() == 1
                ? Answer.status(429).withHeader("Retry-After", "600")
                : Answer.status(204);
          }
        });
    home(Database.SQLITE).set("delivery.http.concurrency", 1).start();
    seal("Busy");
    await().until(() -> receiver.requests().size() == 1);
    seal("Other");
    await().until(() -> counts().equals(new Counts(1, 0, 1)));

    hurryUntil(new Counts(0, 0, 2));

    synchronized (tries) {
      assertThat(tries.get(1) - tries.get(0)).isGreaterThanOrEqualTo(600_000);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aDeliveryInFlightIsNotSentAgainByRecovery(Database database) {
    receiver.handle(
        request -> company(request).equals("Slow") ? Answer.never() : Answer.status(204));
    home(database).set("delivery.http.timeout", "10m").start();
    seal("Slow");
    await().until(() -> receiver.inFlight() == 1);

    for (int round = 1; round <= 3; round++) {
      home.advance(Duration.ofHours(1));
      seal("Quick");
      hurryUntil(new Counts(1, 0, round));
    }

    assertThat(requestsOf("Slow")).hasSize(1);
  }

  @Test
  void theDeliveriesOfASinkThatIsRemovedWaitForARouteOfItsName() {
    receiver.answer(Answer.status(503));
    home(Database.SQLITE).start();
    seal("C1");
    home.close();

    home.set("delivery.http.url", "off");
    assertThat(home.runOnce()).isEqualTo(RunOnce.Outcome.UNFINISHED);

    home.addRoute("drop.camel.yaml", "- from: {uri: 'direct:deliver-http', steps: [stop: {}]}");
    assertThat(home.runOnce()).isEqualTo(RunOnce.Outcome.DONE);
    home.fine("reconcile");
  }
}
