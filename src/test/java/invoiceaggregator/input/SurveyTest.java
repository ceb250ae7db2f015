package invoiceaggregator.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import invoiceaggregator.model.Entry;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.model.Totals;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SurveyTest {
  @TempDir Path folder;

  private BatchFile file(Object content) throws IOException {
    Path path = Files.write(folder.resolve("x"), Packed.bytes(content));
    return new BatchFile(path, Files.size(path), "may.csv");
  }

  @Test
  void namesTheFirstBadRowsOfABatchThatMustBeWhole() throws IOException {
    Survey.of(file("Supplier,Amount\nA,1\n"), Read.settings()).requireAllReadable("why");
    Survey survey = Survey.of(file("Supplier,Amount\nA,1\n" + ",2\n".repeat(7)), Read.settings());
    assertThatThrownBy(() -> survey.requireAllReadable("it must be whole"))
        .isInstanceOf(BadBatchException.class)
        .hasMessageContainingAll(
            "may.csv, line 3: the company", "line 7", "2 more rows", "it must be whole");
  }

  @Test
  void aFaultOfTheDiskIsNotTheBatchesFault() throws IOException {
    for (String start : List.of("Supplier,Amount\n", "[", "<a>")) {
      BatchFile file = file(start + " ".repeat(100_000));
      BatchFile shrunk = new BatchFile(file.path(), file.length() + 1, "may");
      assertThatThrownBy(() -> Survey.of(shrunk, Read.settings("charset=UTF-8")))
          .isInstanceOf(IOException.class);
    }
  }

  @Test
  void bothPassesStopWhenInterrupted() throws IOException {
    BatchFile file = file("Supplier,Amount\nA,1\nB,2\n");
    try (EntryReader reader = Survey.of(file, Read.settings()).open()) {
      Thread.currentThread().interrupt();
      assertThatThrownBy(reader::next).isInstanceOf(InterruptedIOException.class);
      assertThatThrownBy(() -> Survey.of(file, Read.settings()))
          .isInstanceOf(InterruptedIOException.class);
    } finally {
      assertThat(Thread.interrupted()).isTrue();
    }
  }

  @Test
  void onlyDelimitedTextEndsMidLine() throws IOException {
    for (String charset : List.of("UTF-8", "UTF-16LE", "UTF-16BE")) {
      assertThat(Glance.endsMidLine(file("\uFEFFa,b\n1,2".getBytes(charset)).path())).isTrue();
      assertThat(Glance.endsMidLine(file("\uFEFFa,b\r\n".getBytes(charset)).path())).isFalse();
      assertThat(Glance.endsMidLine(file("\uFEFF{\"a\":1}".getBytes(charset)).path())).isFalse();
    }
    for (Object other : List.of("", "<a/>", Packed.gzip("a"), Packed.zip("a", "a"))) {
      assertThat(Glance.endsMidLine(file(other).path())).isFalse();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "currency,Dollars",
    "charset,klingon",
    "delimiter,ab",
    "decimal-separator,x",
    "date-format,DD/MM/YYYY",
    "on-bad-entry,skip",
    "aliases,no-such-file"
  })
  void aWrongSettingNamesItsKey(String key, String value) {
    assertThatThrownBy(() -> new InputSettings(Map.of(key, value)))
        .isInstanceOf(SettingException.class)
        .hasMessageContainingAll("." + key, value);
  }

  @Test
  void aliasesJoinSpellingsAndFollowTheirFile() throws IOException {
    Path aliases =
        Files.writeString(folder.resolve("aliases.csv"), "spelling,id\n\"Acme, Inc\",ACME\n");
    String batch = "Supplier;Amount\nAcme, Inc;1\nacme;2\n";
    assertThat(Read.of(batch, "aliases=" + aliases).lines())
        .containsExactly("ACME 1.00", "acme 2.00");
    Files.writeString(aliases, "acme;A7\n");
    assertThat(Read.of(batch, "aliases=" + aliases).lines())
        .containsExactly("Acme, Inc 1.00", "A7 2.00");
    Files.writeString(aliases, "acme,A7\nacme,A8\n");
    assertThatThrownBy(() -> Read.settings("aliases=" + aliases))
        .hasMessageContainingAll("company.aliases", "line 2", "A7", "A8");
  }

  @Test
  void theSamplesReadCleanlyWithNoSettings() throws IOException {
    Totals totals = new Totals();
    try (Stream<Path> samples = Files.list(Path.of("samples"))) {
      for (Path sample : samples.toList()) {
        Read read = Read.of(Files.readAllBytes(sample));
        assertThat(read.warnings()).isEmpty();
        assertThat(read.entries()).extracting(Entry::problem).containsOnlyNulls();
        read.entries().forEach(totals::add);
      }
    }
    assertThat(totals).hasToString("EUR 6899.81, GBP 1698.45, USD 1398.00");
  }
}
