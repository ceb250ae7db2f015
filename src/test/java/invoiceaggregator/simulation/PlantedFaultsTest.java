package invoiceaggregator.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.app.Shipped;
import invoiceaggregator.simulation.Schedule.Move;
import invoiceaggregator.simulation.Schedule.Round;
import invoiceaggregator.simulation.checker.Checker;
import invoiceaggregator.simulation.checker.Outcome;
import invoiceaggregator.simulation.checker.Outcome.Arrival;
import invoiceaggregator.simulation.checker.Row;
import invoiceaggregator.simulation.checker.Setup;
import invoiceaggregator.simulation.checker.Setup.Sink;
import invoiceaggregator.simulation.checker.Step;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shows that the checker can fail: with a broken route, and with a forged outcome. */
class PlantedFaultsTest {
  // The second file repeats invoice A-1. The aggregates are [a, b] and [c].
  private static final Schedule SCHEDULE =
      new Schedule(
          0,
          new Setup(
              false, Set.of(Sink.HTTP), false, false, 1000, Duration.ZERO, 2, Duration.ZERO, false),
          Stream.of(
                  file("first.csv", row("a", "A-1", "1.10"), row("b", "A-2", "2.20")),
                  file("second.csv", row("again", "A-1", "1.10"), row("c", "A-3", "4.40")),
                  new Step.Flush(null))
              .map(step -> new Round(List.of(new Move(step, 0, Map.of())), Map.of()))
              .toList(),
          Map.of());

  private static Outcome sound;
  @TempDir Path routes;

  @BeforeAll
  static void playWithTheShippedRoutes() throws Exception {
    sound = play(null);
    assertThat(problems(sound)).isEmpty();
  }

  @Test
  void findsAnEntryThatTheRouteLoses() throws Exception {
    String before = "- idempotentConsumer:";
    Outcome outcome =
        playWithIntake(
            before,
            "- filter: {expression: {simple: {expression: \"${header.tag} == 'b'\"}}, steps: [{stop: {}}]}\n"
                + " ".repeat(14)
                + before);

    assertThat(outcome.reconciliation()).as("the store still agrees with itself").isEmpty();
    assertThat(problems(outcome)).anyMatch(problem -> problem.startsWith("Lost: row b "));
  }

  @Test
  void findsAnInvoiceThatTheRouteCountsTwice() throws Exception {
    Outcome outcome = playWithIntake("expression: entryKey", "expression: tag");

    assertThat(outcome.reconciliation()).as("the store still agrees with itself").isEmpty();
    assertThat(problems(outcome))
        .anyMatch(problem -> problem.startsWith("Counted too often: row again "));
  }

  @Test
  void findsAnEntryInTwoAggregates() {
    assertFound(
        "Counted too often: row c ",
        arrivals -> {
          Arrival last = arrivals.get(arrivals.size() - 1);
          String copy =
              last.document()
                  .replace(last.id(), "copy")
                  .replace("\"sequence\":2", "\"sequence\":3");
          arrivals.add(new Arrival(Sink.HTTP, 99, "copy", copy));
        });
  }

  @Test
  void findsAnAggregateThatNeverCame() {
    assertFound(
        "should be number 1", arrivals -> arrivals.removeIf(one -> one.document().contains("A-2")));
  }

  @Test
  void findsARepeatWithOtherBytes() {
    assertFound("other bytes", arrivals -> arrivals.add(edited(arrivals.get(0), "\n", "\n ")));
  }

  @Test
  void findsAWrongTotal() {
    assertFound(
        "does not add up",
        arrivals -> arrivals.replaceAll(one -> edited(one, "\"3.30\"", "\"3.31\"")));
  }

  @Test
  void findsAChangedAmount() {
    assertFound(
        "but the row was c ",
        arrivals -> arrivals.replaceAll(one -> edited(one, "\"4.40\"", "\"4.41\"")));
  }

  @Test
  void findsAGroupSealedBySizeTooSoon() {
    assertFound(
        "was not due",
        arrivals -> arrivals.replaceAll(one -> edited(one, "\"flush\"", "\"size\"")));
  }

  @Test
  void findsAggregatesOutOfOrder() {
    assertFound(
        "out of order",
        arrivals ->
            arrivals.replaceAll(
                one -> new Arrival(one.sink(), -one.moment(), one.id(), one.document())));
  }

  private static void assertFound(String problem, Consumer<List<Arrival>> forgery) {
    List<Arrival> arrivals = new ArrayList<>(sound.arrivals());
    forgery.accept(arrivals);
    Outcome forged =
        new Outcome(
            arrivals, sound.table(), sound.totalsFiles(), sound.states(), sound.reconciliation());
    assertThat(problems(forged)).anyMatch(found -> found.contains(problem));
  }

  private static Arrival edited(Arrival arrival, String from, String to) {
    return new Arrival(
        arrival.sink(), arrival.moment(), arrival.id(), arrival.document().replace(from, to));
  }

  private Outcome playWithIntake(String from, String to) throws Exception {
    String shipped = new String(Shipped.read("routes/intake.camel.yaml"), UTF_8);
    Files.writeString(routes.resolve("intake.camel.yaml"), shipped.replace(from, to));
    return play(routes);
  }

  private static Outcome play(Path routes) throws Exception {
    try (Site site = new Site()) {
      return Trial.play(SCHEDULE, site, routes, new Coverage());
    }
  }

  private static List<String> problems(Outcome outcome) {
    return Checker.problems(SCHEDULE.setup(), SCHEDULE.steps(), outcome);
  }

  private static Step file(String name, Row... rows) {
    return new Step.Send(Step.Source.FILE, name, List.of(rows));
  }

  private static Row row(String tag, String invoice, String amount) {
    return new Row(tag, "Acme", invoice, amount, "EUR", "goods", Row.Handling.NO_RESULT);
  }
}
