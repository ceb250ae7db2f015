package invoiceaggregator.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The shipped example of a line format of the user's own. */
class OwnFormatTest {
  private static final String ROUTE = "fixed-width.camel.yaml";

  @TempDir Path folder;
  private Home home;
  private String example;

  @BeforeEach
  void useTheExample() throws IOException {
    example = Files.readString(Path.of("routes/examples", ROUTE));
    home =
        new Home(folder, Database.SQLITE)
            .set("profiles.ledger.match", "*.fix")
            .set("profiles.ledger.input.route", "direct:fixed-width")
            .addRoute(ROUTE, example);
  }

  @AfterEach
  void stop() {
    home.close();
  }

  private static String line(char type, String company, String invoice, String amount) {
    return "%c%-10s%-12s2026-01-05%12s\r\n".formatted(type, company, invoice, amount);
  }

  @Test
  void itsEntriesGetTheSameRulesAndKeepTheirLines() {
    String file =
        "HLEDGER\r\n"
            + line('D', "ACME", "A-1", "12.30")
            + "\r\n"
            + line('D', "ACME", "A-2", "oops")
            + "T2\r\n";
    home.start().read("a.fix", file).read("b.csv", "companyId,invoiceId,amount\nACME,A-1,12.30\n");

    assertThat(Stored.entries(home, "a.fix"))
        .extracting(
            row -> row.entry.source().line(), row -> row.entry.invoiceId(), row -> row.state())
        .containsExactly(tuple(2, "A-1", State.OPEN), tuple(4, "A-2", State.REJECTED));
    assertThat(Stored.states(home, "b.csv")).isEqualTo("duplicate");
    assertThat(folder.resolve("archive/a.fix")).hasContent(file);

    home.read("short.fix", line('D', "ACME", "A-3", "1.00") + "DACME\r\n");
    assertThat(Stored.entries(home, "short.fix")).isEmpty();
    assertThat(folder.resolve("rejected/short.fix.reason.txt"))
        .content()
        .contains("short.fix, line 2");
  }

  @Test
  void textIsDecodedAsForDelimitedFiles() {
    String latin =
        line('D', "M\u00fcller", "A-2", "2.00") + line('D', "M\u00fcller", "A-3", "3.00");
    Inbox.drop(home.inbox(), "1.fix", "\uFEFF" + line('D', "M\u00fcller", "A-1", "1.00"));
    Inbox.drop(home.inbox(), "2.fix", out -> out.write(latin.getBytes(ISO_8859_1)));

    home.runOnce();

    assertThat(home.outbox().aggregates())
        .extracting(each -> each.companyId(), each -> each.entryCount())
        .containsExactly(tuple("M\u00fcller", 3L));
  }

  @Test
  void aRouteThatLaterTakesMoreLinesAddsJustThose() {
    String file = line('C', "ACME", "A-1", "-1.00") + line('D', "ACME", "A-2", "20.00");
    home.start().read("first.fix", file);

    home.addRoute(ROUTE, example.replace("startsWith 'D'", "regex '(?s)[CD].*'"));
    home.restart().read("again.fix", file);

    assertThat(Stored.states(home, "again.fix")).isEqualTo("open duplicate");
  }

  @Test
  void checkSaysThatItCannotReadSuchAFile() throws IOException {
    Path file = Files.writeString(folder.resolve("a.fix"), line('D', "ACME", "A-1", "12.30"));

    Home.Output output = home.command("check", file.toString());

    assertThat(output.status()).isEqualTo(2);
    assertThat(output.err()).contains("direct:fixed-width");
  }
}
