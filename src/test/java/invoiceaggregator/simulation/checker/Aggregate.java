package invoiceaggregator.simulation.checker;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import invoiceaggregator.simulation.checker.Outcome.TotalLine;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A delivered document, and what must hold within it. */
record Aggregate(JsonNode document) {
  private static final ObjectMapper JSON = new ObjectMapper();

  static Aggregate parse(String text) {
    try {
      return new Aggregate(JSON.readTree(text));
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException("A sink got a document that is not JSON: " + text, e);
    }
  }

  String id() {
    return document.path("aggregateId").asText();
  }

  JsonNode key() {
    return document.path("key");
  }

  long sequence() {
    return document.path("sequence").asLong();
  }

  String completedBy() {
    return document.path("completedBy").asText();
  }

  JsonNode entries() {
    return document.path("entries");
  }

  /** The sums of its entries, whatever its head says. */
  List<TotalLine> lines() {
    Map<String, List<BigDecimal>> amounts = new TreeMap<>();
    for (JsonNode entry : entries()) {
      amounts
          .computeIfAbsent(entry.path("currency").asText(), unused -> new ArrayList<>())
          .add(new BigDecimal(entry.path("amount").asText()));
    }
    List<TotalLine> lines = new ArrayList<>();
    amounts.forEach(
        (currency, all) ->
            lines.add(
                new TotalLine(
                    id(),
                    document.path("companyId").asText(),
                    sequence(),
                    currency,
                    all.stream().reduce(BigDecimal.ZERO, BigDecimal::add).toPlainString(),
                    all.size())));
    return lines;
  }

  boolean addsUp() {
    JsonNode totals = document.path("totals");
    List<TotalLine> lines = lines();
    return !lines.isEmpty()
        && document.path("entryCount").asInt() == entries().size()
        && totals.size() == lines.size()
        && lines.stream()
            .allMatch(line -> line.total().equals(totals.path(line.currency()).textValue()));
  }

  /** Whether the rule that it names is on, and was due. */
  boolean wasDue(Setup setup, boolean flushed, boolean clockWentBack) {
    Instant opened = Instant.parse(document.path("openedAt").asText());
    Instant completed = Instant.parse(document.path("completedAt").asText());
    Duration age = Duration.between(opened, completed);
    String rule = completedBy();
    if (setup.size() > 0 && entries().size() >= setup.size()) {
      return rule.equals("size") && entries().size() == setup.size();
    }
    return switch (rule) {
      case "timeout" ->
          !setup.timeout().isZero() && (clockWentBack || age.compareTo(setup.timeout()) >= 0);
      case "max-age" -> !setup.maxAge().isZero() && age.compareTo(setup.maxAge()) >= 0;
      case "schedule" -> setup.hourly() && completed.truncatedTo(ChronoUnit.HOURS).isAfter(opened);
      case "flush" -> flushed;
      default -> false;
    };
  }

  @Override
  public String toString() {
    return "aggregate " + sequence() + " of " + key();
  }
}
