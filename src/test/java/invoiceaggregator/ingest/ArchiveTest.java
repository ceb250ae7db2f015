package invoiceaggregator.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ArchiveTest {
  private static final String FILE =
      """
      companyId,invoiceId,amount,currency
      C1,A,"1,000.10",EUR
      C1,A,"1,000.10",EUR
      C1,B,5.00,USD
      =cmd(),C,twelve,EUR
      ,D,-7.50,EUR
      """;

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void aFileIsKeptWithItsReceiptAndItsBadRows(Database database) throws IOException {
    try (Home home = new Home(folder, database).set("intake.slice-size", 2).start()) {
      home.read("march.csv", FILE);
    }

    assertThat(folder.resolve("archive/march.csv")).hasContent(FILE);
    JsonNode receipt =
        new ObjectMapper().readTree(folder.resolve("archive/march.csv.receipt.json").toFile());
    assertThat(receipt.get("entries").toString())
        .contains("\"received\":5", "\"open\":2", "\"held\":1", "\"rejected\":2");
    assertThat(receipt.at("/money/open").toString())
        .isEqualTo("{\"EUR\":\"1000.10\",\"USD\":\"5.00\"}");
    assertThat(receipt.at("/money/rejected/EUR").asText()).isEqualTo("-7.50");

    List<NamedCsvRecord> rows =
        CsvReader.builder()
            .ofNamedCsvRecord(
                Files.readString(folder.resolve("rejected/march.csv.rejected-rows.csv")))
            .stream()
            .toList();
    assertThat(rows).extracting(row -> row.getField("line")).containsExactly("5", "6");
    assertThat(rows.get(0).getField("reason")).contains("twelve");
    assertThat(rows.get(0).getField("companyId")).isEqualTo("'=cmd()");
    assertThat(rows.get(1).getField("amount")).isEqualTo("-7.50");
  }
}
