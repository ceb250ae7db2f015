package invoiceaggregator.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CheckCommandTest {
  private static final String ROWS =
      "Supplier,Invoice,Amount (£),Note\nAcme Ltd,1,10,x\nACME  LTD,2,2.5,\n";

  private final ObjectMapper json = new ObjectMapper();
  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();
  @TempDir Path home;

  private int check(String content, String... options) throws IOException {
    Path file = Files.writeString(home.resolve("may.csv"), content);
    String[] args =
        Stream.concat(
                Stream.of("check", file.toString(), "--home", home.toString()), Stream.of(options))
            .toArray(String[]::new);
    return Cli.execute(new PrintWriter(out), new PrintWriter(err, true), args);
  }

  @Test
  void showsHowTheFileIsReadAndWritesNothing() throws IOException {
    assertThat(check(ROWS)).isZero();
    assertThat(out.toString())
        .contains(
            "csv",
            "amount = \"Amount (£)\"",
            "Acme Ltd",
            "GBP 12.50",
            "\"ACME  LTD\" and \"Acme Ltd\" differ only in case or spacing");
    assertThat(home.toFile().list()).containsExactly("may.csv");
  }

  @Test
  void jsonListsEveryProblem() throws IOException {
    assertThat(check(ROWS + ",3,5,\n".repeat(30), "--json")).isEqualTo(3);
    JsonNode result = json.readTree(out.toString());
    assertThat(result.get("entries").asInt()).isEqualTo(2);
    assertThat(result.get("companies").asInt()).isEqualTo(2);
    assertThat(result.at("/columns/companyId").asText()).isEqualTo("Supplier");
    assertThat(result.at("/totals/GBP").textValue()).isEqualTo("12.50");
    assertThat(result.get("problems")).hasSize(30);
    assertThat(result.at("/problems/29/line").asInt()).isEqualTo(33);
    assertThat(result.at("/problems/29/amount").textValue()).isEqualTo("5.00");
  }

  @Test
  void entriesAreJsonLinesAndProblemsGoElsewhere() throws IOException {
    assertThat(check(ROWS + "B,3,ten,\n", "--entries")).isEqualTo(3);
    assertThat(out.toString().lines())
        .hasSize(2)
        .first()
        .isEqualTo(
            """
        {"companyId":"Acme Ltd","invoiceId":"1","amount":"10.00","currency":"GBP",\
        "attributes":{"Note":"x"},"source":{"batch":"may.csv","line":2}}""");
    assertThat(err.toString()).contains("may.csv, line 4", "\"ten\"");
  }

  @Test
  void aRejectedFileFailsUntilItsProfileNamesTheColumn() throws IOException {
    String file = "Supplier,Net,Gross\nA,1,2\n";
    assertThat(check(file)).isEqualTo(1);
    assertThat(err.toString()).contains("invoices.input.columns.amount=Gross");
    assertThat(
            check(
                file,
                "--set",
                "invoices.profiles.p.match=may*",
                "--set",
                "invoices.profiles.p.input.columns.amount=Gross"))
        .isZero();
    assertThat(out.toString()).contains("XXX 2.00", "a re-saved copy would count again");
  }

  @Test
  void saysWhenOneBadRowWouldRejectTheBatch() throws IOException {
    assertThat(check(ROWS + ",3,5,\n", "--set", "invoices.input.on-bad-entry=reject-batch"))
        .isEqualTo(3);
    assertThat(out.toString()).contains("The whole batch would be rejected");
  }

  @Test
  void aFilesTextCannotControlTheTerminal() throws IOException {
    check("Supplier,Amount\nA\u001B[2J,1\nB,x\u001B[2J\n");
    assertThat(out.toString()).contains("A\\u001b[2J").doesNotContain("\u001B");
  }
}
