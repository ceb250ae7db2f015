package invoiceaggregator.delivery;

import static invoiceaggregator.testing.Home.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Outbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FileSinkTest {
  private static final String HEADER =
      "companyId,invoiceId,amount,currency,invoiceDate,description\n";

  @TempDir Path folder;

  @Test
  void aDocumentHasExactMoneyAndLeavesOutWhatAnEntryLacks() throws IOException {
    try (Home home = new Home(folder, Database.SQLITE).start()) {
      home.read("december.csv", HEADER + "C4,A-1,12.3,EUR,2026-12-31,Freight\nC4,,0.0051,USD,,\n");

      ObjectNode document = (ObjectNode) home.flush().documents().get(0);

      assertThat(folder.resolve("outbox/" + document.remove("aggregateId").asText() + ".json"))
          .exists();
      assertThat(Instant.parse(document.remove("openedAt").asText()))
          .isBeforeOrEqualTo(Instant.parse(document.remove("completedAt").asText()));
      String expected =
          """
          {"companyId": "C4", "key": {"companyId": "C4"}, "sequence": 1, "completedBy": "flush",
           "entryCount": 2, "totals": {"EUR": "12.30", "USD": "0.0051"},
           "entries": [
             {"invoiceId": "A-1", "amount": "12.30", "currency": "EUR", "invoiceDate": "2026-12-31",
              "attributes": {"description": "Freight"}, "source": {"batch": "december.csv", "line": 2}},
             {"amount": "0.0051", "currency": "USD", "source": {"batch": "december.csv", "line": 3}}]}
          """;
      assertThat(document.toPrettyString())
          .isEqualTo(new ObjectMapper().readTree(expected).toPrettyString());
    }
  }

  @ParameterizedTest
  @EnumSource
  void eachDaysTotalsHaveALinePerAggregateAndCurrency(Database database) throws IOException {
    Path outbox = folder.resolve("outbox");
    try (Home home = new Home(folder, database)) {
      home.clock.set(Instant.parse("2040-03-01T12:00:00Z"));
      home.start().read("a.csv", HEADER + "\"=A, B\",1,-1.50,EUR,,\n\"=A, B\",2,2.00,USD,,\n");
      home.advance(Duration.ofMinutes(6));
      await().until(() -> Outbox.totalsLines(outbox).size() == 2);
      home.restart().read("b.csv", HEADER + "\"=A, B\",3,4.00,EUR,,\n").advance(Duration.ofDays(1));
      await().until(() -> Outbox.totalsLines(outbox).size() == 3);

      assertThat(Outbox.totalsLines(outbox))
          .extracting("companyId", "sequence", "currency", "total", "entryCount")
          .containsExactly(
              tuple("'=A, B", "1", "EUR", "-1.50", "1"),
              tuple("'=A, B", "1", "USD", "2.00", "1"),
              tuple("'=A, B", "2", "EUR", "4.00", "1"));
      Path today = outbox.resolve("totals-2040-03-02.csv");
      String written = Files.readString(today);
      assertThat(written)
          .startsWith("aggregateId,companyId,sequence,currency,total,entryCount,completedAt,key\n")
          .hasLineCount(2);

      Files.delete(today);
      await().untilAsserted(() -> assertThat(today).hasContent(written));
    }
  }
}
