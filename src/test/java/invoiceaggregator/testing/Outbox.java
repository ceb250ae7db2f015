package invoiceaggregator.testing;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.dynatrace.hash4j.hashing.Hashing;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * The aggregates that a sink has got, read with none of the product's code. Each call reads afresh,
 * so a test can wait on one.
 */
public final class Outbox {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Supplier<List<Callable<JsonParser>>> documents;

  /** An aggregate without its entries. {@code totals} is by currency. */
  public record Aggregate(
      String aggregateId,
      String companyId,
      String key,
      long sequence,
      String completedBy,
      long entryCount,
      Map<String, BigDecimal> totals) {}

  private Outbox(Supplier<List<Callable<JsonParser>>> documents) {
    this.documents = documents;
  }

  /** The documents in a folder, which need not exist yet. */
  public static Outbox in(Path folder) {
    return new Outbox(
        () ->
            files(folder, "[!.]*.json").stream()
                .<Callable<JsonParser>>map(file -> () -> JSON.createParser(file.toFile()))
                .toList());
  }

  /** The bodies that a receiver answered with 2xx, each once. Fails if a repeat has other bytes. */
  public static Outbox at(Receiver receiver) {
    return new Outbox(
        () -> {
          var seen = new HashMap<String, byte[]>();
          var accepted = new LinkedHashMap<String, Callable<JsonParser>>();
          for (Receiver.Request request : receiver.requests()) {
            String id = Unchecked.get(() -> aggregateId(request.body()));
            assertThat(request.body())
                .as("bytes of the repeated aggregate %s", id)
                .isEqualTo(seen.computeIfAbsent(id, first -> request.body()));
            if (request.accepted()) {
              accepted.put(id, () -> JSON.createParser(request.body()));
            }
          }
          return List.copyOf(accepted.values());
        });
  }

  /** The lines of a folder's totals files, each by column name. */
  public static List<Map<String, String>> totalsLines(Path folder) {
    var lines = new ArrayList<Map<String, String>>();
    for (Path file : files(folder, "totals-*.csv")) {
      CsvReader.builder()
          .ofNamedCsvRecord(Programs.read(file))
          .forEach(line -> lines.add(line.getFieldsAsMap()));
    }
    return lines;
  }

  /** How many aggregates there are. Cheap enough to wait on. */
  public int size() {
    return documents.get().size();
  }

  /** The whole documents, for small outboxes. */
  public List<JsonNode> documents() {
    return readEach(parser -> JSON.<JsonNode>readTree(parser));
  }

  /** Streams through the documents. Fails if one's count or totals differ from its entries. */
  public List<Aggregate> aggregates() {
    return readEach(parser -> readAggregate(parser, invoice -> {}));
  }

  /**
   * Asserts that exactly a {@link Workload}'s entries arrived: each document agrees with itself, no
   * company's invoice number occurs twice, each key's sequences are 1 to n, and each company has
   * its count and total.
   */
  public void assertMatches(Map<String, Sum> expected) {
    var invoices = LongStream.builder();
    List<Aggregate> aggregates = readEach(parser -> readAggregate(parser, invoices));
    assertNoneTwice(invoices.build().sorted().toArray());
    assertSequences(aggregates);

    var actual = new HashMap<String, Sum>();
    for (Aggregate aggregate : aggregates) {
      assertThat(aggregate.totals())
          .as(aggregate.aggregateId())
          .containsOnlyKeys(Workload.CURRENCY);
      var sum = new Sum(aggregate.entryCount(), aggregate.totals().get(Workload.CURRENCY));
      actual.merge(aggregate.companyId(), sum, Sum::plus);
    }
    expected.forEach(
        (company, sum) ->
            assertThat(actual.remove(company)).as("company %s", company).isEqualTo(sum));
    assertThat(actual).as("companies that were not expected").isEmpty();
  }

  private static void assertNoneTwice(long[] sorted) {
    int repeats = 0;
    for (int i = 1; i < sorted.length; i++) {
      if (sorted[i] == sorted[i - 1]) {
        repeats++;
      }
    }
    assertThat(repeats).as("entries delivered twice").isZero();
  }

  private static void assertSequences(List<Aggregate> aggregates) {
    aggregates.stream()
        .collect(groupingBy(Aggregate::key, mapping(Aggregate::sequence, toList())))
        .forEach(
            (key, sequences) ->
                assertThat(sequences.stream().sorted().toList())
                    .as("sequences of %s", key)
                    .isEqualTo(LongStream.rangeClosed(1, sequences.size()).boxed().toList()));
  }

  /** Hands on a 64-bit hash of each entry's company and number, so that millions fit the heap. */
  private static Aggregate readAggregate(JsonParser parser, LongConsumer invoices)
      throws IOException {
    ObjectNode head = JSON.createObjectNode();
    var numbers = LongStream.builder();
    var added = new TreeMap<String, Sum>();
    parser.nextToken();
    for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
      parser.nextToken();
      if (!field.equals("entries")) {
        head.set(field, JSON.readTree(parser));
        continue;
      }
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        JsonNode entry = JSON.readTree(parser);
        numbers.add(hash(entry.path("invoiceId").asText()));
        var one = new Sum(1, money(entry.required("amount")));
        added.merge(entry.path("currency").asText("XXX"), one, Sum::plus);
      }
    }
    Aggregate aggregate = aggregate(head);
    assertAgrees(aggregate, added);
    long company = hash(aggregate.companyId());
    numbers.build().forEach(number -> invoices.accept(31 * company + number));
    return aggregate;
  }

  private static Aggregate aggregate(JsonNode head) {
    var totals = new TreeMap<String, BigDecimal>();
    head.required("totals").properties().forEach(t -> totals.put(t.getKey(), money(t.getValue())));
    return new Aggregate(
        head.required("aggregateId").asText(),
        head.path("companyId").asText(),
        head.required("key").toString(),
        head.required("sequence").longValue(),
        head.required("completedBy").asText(),
        head.required("entryCount").longValue(),
        totals);
  }

  private static void assertAgrees(Aggregate aggregate, Map<String, Sum> added) {
    String id = aggregate.aggregateId();
    assertThat(aggregate.entryCount())
        .as("entryCount of %s", id)
        .isPositive()
        .isEqualTo(added.values().stream().mapToLong(Sum::count).sum());
    assertThat(aggregate.totals().keySet()).as("currencies of %s", id).isEqualTo(added.keySet());
    added.forEach(
        (currency, sum) ->
            assertThat(aggregate.totals().get(currency))
                .as("%s total of %s", currency, id)
                .isEqualByComparingTo(sum.total()));
  }

  private static String aggregateId(byte[] body) throws IOException {
    return JSON.reader().at("/aggregateId").forType(String.class).readValue(body);
  }

  private static BigDecimal money(JsonNode value) {
    if (!value.isTextual()) {
      throw new AssertionError("Money must be a decimal string, but is " + value);
    }
    return new BigDecimal(value.textValue());
  }

  private static long hash(String text) {
    return Hashing.komihash5_0().hashCharsToLong(text);
  }

  private interface Reading<T> {
    T from(JsonParser parser) throws IOException;
  }

  private <T> List<T> readEach(Reading<T> reading) {
    return Unchecked.get(
        () -> {
          var results = new ArrayList<T>();
          for (Callable<JsonParser> document : documents.get()) {
            try (JsonParser parser = document.call()) {
              results.add(reading.from(parser));
            }
          }
          return results;
        });
  }

  private static List<Path> files(Path folder, String glob) {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    return Unchecked.get(
        () -> {
          var files = new ArrayList<Path>();
          try (var listing = Files.newDirectoryStream(folder, glob)) {
            listing.forEach(files::add);
          }
          files.sort(null);
          return files;
        });
  }
}
