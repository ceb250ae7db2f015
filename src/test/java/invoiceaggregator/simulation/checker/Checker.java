package invoiceaggregator.simulation.checker;

import com.fasterxml.jackson.databind.JsonNode;
import invoiceaggregator.simulation.checker.Books.Entry;
import invoiceaggregator.simulation.checker.Books.Fate;
import invoiceaggregator.simulation.checker.Outcome.Arrival;
import invoiceaggregator.simulation.checker.Outcome.TotalLine;
import invoiceaggregator.simulation.checker.Row.Handling;
import invoiceaggregator.simulation.checker.Setup.Sink;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Holds an outcome against the {@link Books}. It shares no code with the product.
 * docs/simulation.md lists what it does not check.
 */
public final class Checker {
  private final Setup setup;
  private final List<Step> steps;
  private final Outcome outcome;
  private final Books books;
  private final List<String> problems = new ArrayList<>();
  private final List<Aggregate> aggregates = new ArrayList<>();
  private final Map<String, Integer> counted = new HashMap<>();
  private final Map<String, Integer> reversed = new HashMap<>();

  private Checker(Setup setup, List<Step> steps, Outcome outcome) {
    this.setup = setup;
    this.steps = steps;
    this.outcome = outcome;
    this.books = new Books(setup);
    steps.forEach(books::apply);
  }

  /** Empty if the promise was kept. */
  public static List<String> problems(Setup setup, List<Step> steps, Outcome outcome) {
    Checker checker = new Checker(setup, steps, outcome);
    checker.checkRepeats();
    checker.checkAggregates();
    checker.checkEntries();
    setup.sinks().forEach(checker::checkSink);
    checker.checkStates();
    outcome.reconciliation().forEach(found -> checker.problems.add("reconcile: " + found));
    return checker.problems;
  }

  /** The rules that sealed the outcome's aggregates. */
  public static List<String> completionRules(Outcome outcome) {
    return outcome.arrivals().stream()
        .map(arrival -> Aggregate.parse(arrival.document()).completedBy())
        .distinct()
        .toList();
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private void require(boolean holds, String problem, Object... values) {
    if (!holds) {
      problems.add(problem.formatted(values));
    }
  }

  private void checkRepeats() {
    Map<String, String> documents = new HashMap<>();
    for (Arrival arrival : outcome.arrivals()) {
      String first = documents.putIfAbsent(arrival.id(), arrival.document());
      if (first == null) {
        Aggregate aggregate = Aggregate.parse(arrival.document());
        require(aggregate.id().equals(arrival.id()), "%s came as %s", aggregate, arrival.id());
        aggregates.add(aggregate);
      } else {
        require(first.equals(arrival.document()), "%s came again with other bytes", arrival.id());
      }
    }
    aggregates.sort(Comparator.comparing(Aggregate::sequence));
  }

  private void checkAggregates() {
    boolean flushed = steps.stream().anyMatch(Step.Flush.class::isInstance);
    boolean clockWentBack =
        steps.stream()
            .anyMatch(step -> step instanceof Step.ClockJump jump && jump.by().isNegative());
    Map<JsonNode, Long> latest = new HashMap<>();
    for (Aggregate aggregate : aggregates) {
      long expected = latest.merge(aggregate.key(), 1L, Long::sum);
      require(aggregate.sequence() == expected, "%s should be number %d", aggregate, expected);
      require(aggregate.addsUp(), "%s does not add up: %s", aggregate, aggregate.document());
      require(
          aggregate.wasDue(setup, flushed, clockWentBack),
          "%s was not due: %s",
          aggregate,
          aggregate.document());
    }
  }

  private void checkEntries() {
    Map<String, Row> rows = new LinkedHashMap<>();
    books.entries(entry -> true).forEach(entry -> rows.put(entry.row.tag(), entry.row));
    for (Aggregate aggregate : aggregates) {
      Map<String, Integer> countedEarlier = new HashMap<>(counted);
      for (JsonNode entry : aggregate.entries()) {
        String tag = entry.at("/attributes/tag").asText();
        Row row = rows.get(tag);
        require(
            row != null && row.isReadable() && shows(aggregate, entry, row),
            "%s has %s, but the row was %s",
            aggregate,
            entry,
            row);
        int times = (entry.has("reverses") ? reversed : counted).merge(tag, 1, Integer::sum);
        require(
            !entry.has("reverses") || times <= countedEarlier.getOrDefault(tag, 0),
            "%s reverses %s, which no earlier aggregate counts",
            aggregate,
            tag);
      }
    }
    rows.values().forEach(this::checkRow);
  }

  private boolean shows(Aggregate aggregate, JsonNode entry, Row row) {
    BigDecimal amount = entry.has("reverses") ? row.money().negate() : row.money();
    boolean hasResult = setup.service() && row.handling() != Handling.NO_RESULT;
    return aggregate.key().path("companyId").asText().equals(row.company())
        && aggregate.key().path("type").asText().equals(setup.byType() ? row.type() : "")
        && entry.path("invoiceId").asText().equals(row.invoice())
        && entry.path("invoiceDate").asText().equals(row.date())
        && entry.path("currency").asText().equals(row.currency())
        && entry.path("amount").asText().equals(amount.toPlainString())
        && entry.at("/result/for").asText().equals(hasResult ? row.tag() : "");
  }

  private void checkRow(Row row) {
    List<Fate> fates =
        books.entries(entry -> entry.row.equals(row)).stream().map(Entry::fate).toList();
    long due = fates.stream().filter(Fate.COUNTED::equals).count();
    int reversals = reversed.getOrDefault(row.tag(), 0);
    int net = counted.getOrDefault(row.tag(), 0) - reversals;
    require(net >= due, "Lost: row %s counts %d times, but should be %s", row, net, fates);
    require(
        net <= due, "Counted too often: row %s counts %d times, but should be %s", row, net, fates);
    require(
        reversals <= fates.stream().filter(Fate.TAKEN_BACK::equals).count(),
        "Row %s is reversed %d times, but should be %s",
        row,
        reversals,
        fates);
  }

  private void checkSink(Sink sink) {
    Map<String, Long> firstArrivals = new HashMap<>();
    if (sink == Sink.DATABASE) {
      checkLines("The table", outcome.table());
      outcome
          .table()
          .forEach(
              row -> firstArrivals.putIfAbsent(row.aggregateId(), (long) firstArrivals.size()));
    } else if (sink == Sink.FILE) {
      checkLines("The totals files", outcome.totalsFiles());
    }
    outcome.arrivals().stream()
        .filter(arrival -> arrival.sink() == sink)
        .forEach(arrival -> firstArrivals.merge(arrival.id(), arrival.moment(), Math::min));
    Map<JsonNode, Long> latest = new HashMap<>();
    for (Aggregate aggregate : aggregates) {
      Long moment = firstArrivals.get(aggregate.id());
      require(moment != null, "%s never got %s", sink, aggregate);
      Long previous = moment == null ? null : latest.put(aggregate.key(), moment);
      require(previous == null || previous < moment, "%s got %s out of order", sink, aggregate);
    }
  }

  private void checkLines(String where, List<TotalLine> lines) {
    List<TotalLine> surplus = new ArrayList<>(lines);
    for (Aggregate aggregate : aggregates) {
      aggregate.lines().forEach(line -> require(surplus.remove(line), "%s: no %s", where, line));
    }
    require(surplus.isEmpty(), "%s: %s should not be there", where, surplus);
  }

  private void checkStates() {
    long reversals = reversed.values().stream().mapToInt(Integer::intValue).sum();
    Map<String, Long> expected = new TreeMap<>();
    expected.put("received", books.entries(entry -> true).size() + reversals);
    expected.put("duplicate", (long) books.count(Fate.DUPLICATE));
    expected.put("rejected", (long) books.count(Fate.REJECTED));
    expected.put("held", (long) books.count(Fate.HELD));
    expected.put("skipped", books.count(Fate.SKIPPED) + books.count(Fate.TAKEN_BACK) - reversals);
    expected.put("waiting", 0L);
    expected.put("open", 0L);
    expected.put("aggregated", books.count(Fate.COUNTED) + 2 * reversals);
    require(
        expected.equals(outcome.states()),
        "status says %s, but should say %s",
        new TreeMap<>(outcome.states()),
        expected);
  }
}
