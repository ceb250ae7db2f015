package invoiceaggregator.service;

import static invoiceaggregator.service.Worker.HEADER;
import static invoiceaggregator.service.Worker.call;
import static invoiceaggregator.service.Worker.entry;
import static invoiceaggregator.service.Worker.invoice;
import static invoiceaggregator.service.Worker.results;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import invoiceaggregator.model.SettingException;
import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Examples;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Postgres;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Receiver.Answer;
import invoiceaggregator.testing.Receiver.Request;
import invoiceaggregator.testing.UserDb;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OwnRoutesTest {
  @TempDir Path folder;
  @AutoClose final Receiver service = Receiver.start();
  @AutoClose final Receiver other = Receiver.start();

  @ParameterizedTest
  @EnumSource
  void severalCallsALookupAndAChoiceKeepToThemselves(Database database) {
    String suppliers =
        database == Database.SQLITE
            ? "jdbc:sqlite:" + folder.resolve("erp.db")
            : Postgres.shared().newDatabase();
    new UserDb(suppliers)
        .run(
            "CREATE TABLE supplier (id TEXT, cost_centre TEXT, account INTEGER)",
            "INSERT INTO supplier VALUES ('O''Neil', '7', 4400)");
    var failed = new AtomicBoolean();
    service.handle(
        call ->
            switch (invoice(call)) {
              case "barred" -> Answer.status(422).withBody("Barred");
              case "asset" ->
                  failed.getAndSet(true)
                      ? Answer.status(202)
                          .withHeader("X-Session", "s1")
                          .withHeader("Content-Type", "text/plain")
                          .withHeader("Idempotency-Key", "theirs")
                      : Answer.status(500);
              default ->
                  Answer.json("{}").withHeader("companyId", "Other").withHeader("type", "asset");
            });
    other.answer(Answer.json("{\"tag\":\"T1\"}"));
    try (Home home =
        new Home(folder, database)
            .set("service.url", service.url())
            .set("service.headers.Authorization", "Bearer k1")) {
      Examples.copy(home, "several-calls.camel.yaml", "service.camel.yaml");
      Examples.set(home, "assets.url=" + other.url() + "/register", "suppliers.url=" + suppliers);

      home.start()
          .read(
              "a.csv",
              "companyId,invoiceId,amount,type\nO'Neil,asset,1,asset\nO'Neil,goods,2,goods\nNobody,unknown,4,goods\nO'Neil,barred,8,asset\n")
          .awaitCount(State.REJECTED, 2)
          .awaitCount(State.OPEN, 2);

      assertThat(results(home.flush()))
          .isEqualTo(
              Map.of(
                  "asset", "{\"tag\":\"T1\"}", "goods", "{\"costCentre\":\"7\",\"account\":4400}"));
      assertThat(entry(home, call(service, "unknown")).reason)
          .contains("There is no supplier Nobody");
      assertThat(service.requests())
          .hasSize(5)
          .allMatch(call -> "Bearer k1".equals(call.header("Authorization")));
      assertThat(other.requests()).hasSize(1);
      Request first = call(service, "asset");
      Request second = other.requests().get(0);
      assertThat(second.path()).isEqualTo("/register");
      assertThat(second.body()).isEqualTo(first.body());
      assertThat(second.headers().keySet())
          .isEqualTo(
              first.headers().keySet().stream()
                  .filter(name -> !name.equals("Authorization"))
                  .collect(Collectors.toSet()));
      assertThat(second.header("Content-Type")).isEqualTo(first.header("Content-Type"));
      assertThat(second.header("Idempotency-Key")).isEqualTo(first.header("Idempotency-Key"));
    }
  }

  @Test
  void aRouteMayCatchAFailureAndCallADynamicPath() {
    service.handle(call -> Answer.status(call.path().equals("/api/A") ? 204 : 404));
    try (Home home =
        new Home(folder, Database.SQLITE).set("service.url", service.url() + "/api/")) {
      home.addRoute(
          "service.camel.yaml",
          """
          - from:
              uri: direct:service
              steps:
                - doTry:
                    steps:
                      - toD: "http://service/${header.invoiceId}"
                      - setBody: {constant: '{"known":true}'}
                    doCatch:
                      - exception: [org.apache.camel.http.base.HttpOperationFailedException]
                        steps:
                          - setBody: {constant: '{"known":false}'}
          """);

      home.start().read("a.csv", HEADER + "C1,A,1,EUR\nC1,B,1,EUR\n").awaitCount(State.OPEN, 2);

      assertThat(results(home.flush()))
          .isEqualTo(Map.of("A", "{\"known\":true}", "B", "{\"known\":false}"));
    }
  }

  @Test
  void theStandInNameNeedsItsSetting() {
    try (Home home = new Home(folder, Database.SQLITE)) {
      home.editRoute("service.camel.yaml", yaml -> yaml.replaceFirst(" *precondition.*\n", ""));

      assertThatThrownBy(home::start)
          .isInstanceOf(SettingException.class)
          .hasMessageContaining("invoices.service.url");
    }
  }

  @ParameterizedTest
  @EnumSource
  void eachTypeOfResultHasItsOwnAggregateAndEndpoint(Database database) {
    service.handle(
        call ->
            Answer.json(
                invoice(call).equals("untyped")
                    ? "{}"
                    : "{\"type\":\"" + invoice(call).replaceAll("\\d", "") + "\"}"));
    try (Receiver ledger = Receiver.start();
        Home home =
            new Home(folder, database)
                .set("service.url", service.url())
                .set("correlation", "companyId,result.type")
                .set("delivery.http.url", ledger.url() + "/api")
                .set("delivery.http.headers.X-Key", "k1")) {
      Examples.copy(home, "endpoint-by-type.camel.yaml", "deliver-http.camel.yaml");
      Examples.set(home, "disputes.url=" + other.url() + "/cases");

      home.start()
          .read(
              "a.csv",
              HEADER
                  + "C1,goods1,1,EUR\nC1,goods2,2,EUR\nC1,credit,-4,EUR\nC1,dispute,8,EUR\nC1,untyped,16,EUR\n")
          .awaitCount(State.OPEN, 4)
          .awaitCount(State.HELD, 1)
          .flush();

      assertThat(entry(home, call(service, "untyped")).reason).contains("result.type");
      assertThat(Stream.concat(ledger.requests().stream(), other.requests().stream()))
          .extracting(
              Request::path,
              sent -> sent.json().get("key").get("result.type").asText(),
              sent -> sent.json().at("/totals/EUR").asText(),
              sent -> sent.header("X-Key"))
          .containsExactlyInAnyOrder(
              tuple("/api/invoices", "goods", "3.00", "k1"),
              tuple("/api/credit-notes", "credit", "-4.00", "k1"),
              tuple("/cases", "dispute", "8.00", null));
    }
  }
}
