package invoiceaggregator.input;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.model.Source;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DelimitedTextTest {
  private static final String HEADER = "Supplier,Invoice,Amount,Note\n";

  @Test
  void quotedCellsHoldDelimitersQuotesAndLineEnds() {
    Read read = Read.of(HEADER + "\"A, B\",1,5,\"say \"\"hi\"\"\r\nB,2,6,x\"\nC,3,7,ʤ");
    assertThat(read.lines()).containsExactly("A, B 1 5.00", "C 3 7.00");
    assertThat(read.entry(0).attributes().get("Note")).isEqualTo("say \"hi\"\r\nB,2,6,x");
    assertThat(read.entry(1).source()).isEqualTo(new Source(3, 4, null));
  }

  @Test
  void sloppyQuotesAreReadWhileRowsStayClear() {
    assertThat(Read.of(HEADER + "A,1,5,12\" pipe\n\"B\" Ltd,2,6,\"x\" \nC,3,7,\n").lines())
        .containsExactly("A 1 5.00", "B Ltd 2 6.00", "C 3 7.00");
    assertThat(Read.of("Supplier, Amount\nA, \"1,200.00\"\n\"B\" Ltd, 2\n").lines())
        .containsExactly("A 1200.00", "B Ltd 2.00");
  }

  @Test
  void anOpenQuoteNeverSwallowsRows() {
    assertThat(Read.rejection(HEADER + "A,1,5,\"open\nB,2,6,x\n"))
        .contains("line 2", "never closed");
    assertThat(Read.rejection(HEADER + "A,1,5,\"open\nB,2,6,\"x\"\nC,3,7,\n"))
        .contains("line 2", "quote");
    assertThat(Read.rejection(HEADER + "A,1, \"5\",\"open\nB,2,6,x\n"))
        .contains("line 2", "never closed");
  }

  @Test
  void anUnquotedDelimiterNeverShortensAnAmount() {
    assertThat(Read.of(HEADER + "A,1,1,234.56,x\nB,2,1,234.56,\nC,3,7,410\n").lines())
        .containsExactly("! A 1", "! B 2", "C 3 7.00");
    assertThat(Read.of("Supplier,Amount,,\nA,1,234.56,\n").lines()).containsExactly("! A");
    assertThat(Read.of(HEADER + "A,1,5,410,\nB,2,6,410,\n").lines())
        .containsExactly("A 1 5.00", "B 2 6.00");
  }

  @Test
  void aRowThatIsCutOffIsRejected() {
    Read read = Read.of(HEADER + "A,1,500,x\nB,2,6");
    assertThat(read.lines()).containsExactly("A 1 500.00", "! B 2");
    assertThat(read.entry(1).problem()).contains("cut off");
    assertThat(Read.of(HEADER + "A,1,500\nB,2,6").lines())
        .containsExactly("A 1 500.00", "B 2 6.00");
  }

  @Test
  void titlesUnitsAndFootnotesAreNoEntries() {
    Read read =
        Read.of(
            """
        sep=,
        "Spend over 25,000",,,

        Supplier,Invoice,Amount,Note
        ,,GBP,
        A,1,5,x
        ,,,
        * Excludes VAT, where it can be recovered
        Some names are withheld for legal reasons,,,
        Number of rows,,1,
        """);
    assertThat(read.lines()).containsExactly("A 1 5.00");
    assertThat(read.warnings()).contains("(and 3 more) is taken for a note");
  }

  @Test
  void anEntryThatLacksItsAmountIsNoNote() {
    assertThat(Read.of(HEADER + "Acme Ltd,,,\nB,2,,\nC;3;7,50;x\n\"D,4,8,x\"\nE,5,9,\n").entries())
        .extracting(entry -> entry.problem() != null)
        .containsExactly(true, true, true, true, false);
  }

  @Test
  void pastedFilesAreReadUnderTheirOwnHeaders() {
    assertThat(Read.of(HEADER + "A,1,5,\n" + HEADER + "B,2,6,\nVendor,Value,Ref\nC,7,3\n").lines())
        .containsExactly("A 1 5.00", "B 2 6.00", "C 3 7.00");
    assertThat(Read.of(HEADER + "Vendor,1001,,Payment\nB,2,6,9\n").lines())
        .containsExactly("! Vendor 1001", "B 2 6.00");
  }

  @Test
  void entriesAboveTheHeaderAreNotDropped() {
    assertThat(Read.rejection("A,2026-01-01,5\nSupplier,Date,Amount\nB,2026-01-02,6\n"))
        .contains("line 1", "above the header");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsUnicodeWithAByteOrderMark(String charset) {
    assertThat(
            Read.of("\uFEFFSupplier\tAmount\nMüller\t£5\n".getBytes(Charset.forName(charset)))
                .lines())
        .containsExactly("Müller 5.00 GBP");
  }

  @Test
  void aWrongCharacterSetIsNamedWithItsSetting() {
    byte[] bytes = "Supplier,Amount\nA,£15.00\n".getBytes(StandardCharsets.ISO_8859_1);
    assertThat(Read.of(bytes, "charset=UTF-8").entry(0).problem())
        .contains("UTF-8", "invoices.input.charset");
    assertThat(Read.of(bytes, "charset=windows-1252").lines()).containsExactly("A 15.00 GBP");
  }

  @Test
  void aWrongCharacterSetCannotShiftTheAmount() {
    byte[] bytes =
        "Supplier,Note,Amount,Code\nA,Fee £5,15.00,4100\n".getBytes(StandardCharsets.ISO_8859_1);
    assertThat(Read.of(bytes, "charset=GB18030").entry(0).problem()).contains("GB18030");
  }

  @Test
  void readsOnlyTheGivenLength() {
    String first = HEADER + "A,1,5,x\n".repeat(5000);
    assertThat(Read.prefix(Packed.bytes(first + "B,2,6,x\n"), first.length()).lines())
        .hasSize(5000)
        .containsOnly("A 1 5.00");
  }

  @Test
  void aSpreadsheetsEmptyColumnsDoNotCount() {
    String empty = ",".repeat(16_000) + "\n";
    assertThat(Read.of("Supplier,Amount" + empty + "A,5" + empty).lines())
        .containsExactly("A 5.00");
  }
}
