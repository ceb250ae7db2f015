package invoiceaggregator.testing;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.math.BigDecimal;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The check that other tests rely on must be able to fail. */
class OutboxTest {
  private final Workload workload = Workload.of(4, 1);

  @TempDir Path folder;

  @Test
  void acceptsEachEntryOnce() {
    deliver(aggregate(1, 0, 1), aggregate(2, 2, 3));
    Outbox.in(folder).assertMatches(workload.expected());
  }

  @Test
  void failsOnALostEntry() {
    deliver(aggregate(1, 0, 1), aggregate(2, 3));
    assertFailsWith("company C000000");
  }

  @Test
  void failsOnADoubledEntry() {
    deliver(aggregate(1, 0, 1), aggregate(2, 1, 2, 3));
    assertFailsWith("entries delivered twice");
  }

  @Test
  void failsOnAGapInTheSequences() {
    deliver(aggregate(1, 0, 1), aggregate(3, 2, 3));
    assertFailsWith("sequences of");
  }

  @Test
  void failsOnAnEntryThatIsCountedButNotListed() {
    ObjectNode aggregate = aggregate(1, 0, 1, 2, 3);
    aggregate.withArrayProperty("entries").remove(0);
    deliver(aggregate);
    assertFailsWith("entryCount of");
  }

  private void assertFailsWith(String message) {
    assertThatThrownBy(() -> Outbox.in(folder).assertMatches(workload.expected()))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(message);
  }

  private void deliver(ObjectNode... aggregates) {
    for (ObjectNode aggregate : aggregates) {
      Inbox.drop(folder, aggregate.get("aggregateId").asText() + ".json", aggregate.toString());
    }
  }

  private ObjectNode aggregate(int sequence, int... rows) {
    ObjectNode document =
        JsonNodeFactory.instance
            .objectNode()
            .put("aggregateId", "a" + sequence)
            .put("companyId", "C000000")
            .put("sequence", sequence)
            .put("completedBy", "flush")
            .put("entryCount", rows.length);
    document.putObject("key").put("companyId", "C000000");
    BigDecimal total = BigDecimal.ZERO;
    for (int n : rows) {
      Workload.Row row = workload.row(n);
      total = total.add(row.amount());
      document
          .withArrayProperty("entries")
          .addObject()
          .put("invoiceId", row.invoiceId())
          .put("amount", row.amount().toPlainString())
          .put("currency", Workload.CURRENCY);
    }
    document.putObject("totals").put(Workload.CURRENCY, total.toPlainString());
    return document;
  }
}
