package invoiceaggregator.app;

import static invoiceaggregator.testing.Home.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Outbox.Aggregate;
import invoiceaggregator.testing.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class EditedRoutesTest {
  private static final String INTAKE = "intake.camel.yaml";
  private static final String HEADER = "companyId,invoiceId,amount,type\n";

  @TempDir Path folder;

  /** Puts steps, each on one line, before the aggregate. */
  private static String withSteps(String route, String... steps) {
    StringBuilder lines = new StringBuilder();
    for (String step : steps) {
      lines.append("$1- ").append(Matcher.quoteReplacement(step)).append('\n');
    }
    return route.replaceFirst("( +)- aggregate:", lines + "$0");
  }

  @ParameterizedTest
  @EnumSource
  void aFilterOrAFailureTouchesOnlyItsOwnEntry(Database database) {
    String fail =
        "throwException: {exceptionType: java.lang.IllegalStateException, message: no ledger}";
    try (Home home = new Home(folder, database).set("intake.slice-size", 4)) {
      home.editRoute(
          INTAKE,
          route ->
              withSteps(
                  route,
                  "filter: {simple: \"${header.type} == 'draft'\", steps: [stop: {}]}",
                  "filter: {simple: \"${header.type} == 'bad'\", steps: [" + fail + "]}",
                  "split: {simple: '${header.type}', delimiter: ';', steps: [filter: {simple: \"${body} == 'deep'\", steps: ["
                      + fail
                      + "]}]}"));

      home.start()
          .read(
              "a.csv",
              HEADER
                  + "C1,1,1.00,bad\nC1,2,2.00,ok\nC1,3,4.00,draft\nC1,4,8.00,a;deep;b\nC1,5,16.00,a;b\nC1,6,32.00,bad\n");

      assertThat(Stored.states(home, "a.csv")).isEqualTo("held open skipped held open held");
      assertThat(Stored.entries(home).get(3).reason).contains("no ledger");
      assertThat(home.flush().aggregates().get(0).totals().get("XXX")).isEqualByComparingTo("18");
    }
  }

  @Test
  void initWritesRoutesToEditAndKeepsThem() throws IOException {
    try (Home home = new Home(folder, Database.SQLITE)) {
      assertThat(home.command("init").status()).isZero();
      Path own = Files.move(folder.resolve("routes"), folder.resolve("own routes"));
      Files.writeString(
          own.resolve(INTAKE),
          Files.readString(own.resolve(INTAKE))
              .replace("expression: correlationKey", "expression: type"));
      Path settings = folder.resolve(Shipped.SETTINGS);
      Files.writeString(
          settings, Files.readString(settings).replace("currency=XXX", "currency=CHF"));
      assertThat(home.command("init").out()).contains("kept  " + settings);
      Inbox.drop(
          home.inbox(), "a.csv", HEADER + "C1,1,1.00,goods\nC2,2,2.00,goods\nC1,3,4.00,rent\n");

      assertThat(home.command("run", "--once", "--routes", own.toString()).status()).isZero();

      assertThat(home.outbox().documents())
          .extracting(
              each -> each.at("/key/key").asText(),
              each -> each.at("/totals/CHF").asText(),
              each -> each.findValuesAsText("companyId").toString())
          .containsExactlyInAnyOrder(
              tuple("goods", "3.00", "[C1, C2]"), tuple("rent", "4.00", "[C1]"));
    }
  }

  @ParameterizedTest
  @EnumSource
  void anEditedIdAndTimeoutApplyAcrossARestart(Database database) {
    try (Home home = new Home(folder, database)) {
      home.editRoute(
          INTAKE,
          route ->
              route
                  .replace("expression: entryKey", "expression: type")
                  .replace("{{invoices.completion.timeout}}", "90s"));
      home.start().read("a.csv", HEADER + "C1,1,1.00,x\nC1,2,1.00,x\nC1,1,1.00,y\nC1,3,1.00,\n");
      home.restart().read("b.csv", HEADER + "C1,4,1.00,x\nC1,5,2.00,y\n");

      assertThat(Stored.states(home, "a.csv")).isEqualTo("open duplicate open held");
      assertThat(Stored.states(home, "b.csv")).isEqualTo("duplicate held");

      home.advance(Duration.ofSeconds(91)).awaitCount(State.AGGREGATED, 2);
      await().until(() -> home.outbox().size() == 1);
      assertThat(home.outbox().aggregates())
          .extracting(Aggregate::completedBy)
          .containsExactly("timeout");
    }
  }

  /** An edit is a step to add, an option for the aggregate, or a replacement. */
  @ParameterizedTest(name = "{1}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          step   | threads: {}                                  | service.camel.yaml
          step   | wireTap: {uri: "log:x"}                      | changes thread
          step   | delay: {constant: "1"}                       | changes thread
          step   | to: {uri: "seda:x"}                          | changes thread
          step   | to: {uri: "http://receiver"}                 | invoices.service.url
          step   | noSuchStep: {}                               | intake.camel.yaml cannot be loaded
          option | completionSize: 10                           | invoices.completion.size
          option | completionInterval: 1000                     | invoices.completion.max-age
          option | completionPredicate: {constant: "true"}      | invoices.completion.size
          option | forceCompletionOnStop: true                  | run --once
          option | discardOnCompletionTimeout: true             | would lose entries
          streaming: true         | parallelProcessing: true    | changes thread
          streaming: true         | stopOnException: true       | would lose the entries
          entryEnded              | nextEntry                   | aggregationStrategy: entryEnded
          nextEntry               | entryEnded                  | aggregationStrategy: nextEntry
          entryRepository         | other                       | idempotentRepository: entryRepository
          groupRepository         | other                       | aggregationRepository: groupRepository
          optimisticLocking: true | optimisticLocking: false    | optimisticLocking: true
          completionTimeout:      | description:                | invoices.completion.timeout
          direct:intake           | direct:other                | exactly one aggregate
          """)
  void anEditThatWouldBreakThePromiseIsRefusedWithAdvice(String kind, String edit, String advice) {
    try (Home home = new Home(folder, Database.SQLITE)) {
      home.editRoute(
          INTAKE,
          route ->
              switch (kind) {
                case "step" -> withSteps(route, edit);
                case "option" -> route.replaceFirst("( +)optimisticLocking: true", "$0\n$1" + edit);
                default -> route.replace(kind, edit);
              });
      Path waiting = Inbox.drop(home.inbox(), "a.csv", HEADER + "C1,1,1.00,x\n");

      Home.Output output = home.command("run", "--once");

      assertThat(output.err()).contains(advice).hasLineCount(1);
      assertThat(output.status()).isEqualTo(2);
      assertThat(waiting).exists();
    }
  }
}
