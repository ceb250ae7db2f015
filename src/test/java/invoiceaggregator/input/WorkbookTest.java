package invoiceaggregator.input;

import static invoiceaggregator.input.Packed.number;
import static invoiceaggregator.input.Packed.row;
import static invoiceaggregator.input.Packed.xlsx;
import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.model.Source;
import org.junit.jupiter.api.Test;

class WorkbookTest {
  private static final String HEADER = row("Supplier", "Invoice", "Date", "Amount");
  private static final String DAY = number(46095, Packed.DATE_STYLE);

  @Test
  void readsCellsAsAPersonSeesThem() {
    Read read =
        Read.of(
            xlsx(
                row("Payments")
                    + HEADER
                    + row("A", number("1001.0", 0), DAY, number("39385.449999999997", 0))
                    + row(
                        number(42, Packed.PADDED_STYLE),
                        2,
                        "<c t='d'><v>2026-03-14T00:00:00</v></c>",
                        "<c><f>1000.01-1000</f><v>9.9999999999909051E-3</v></c>")
                    + row("C", number("5.56E+15", 0), DAY, number("1.234", Packed.EURO_STYLE))
                    + row("D", 4, DAY, "<c t='e'><f>1/0</f><v>#DIV/0!</v></c>")
                    + row("E", 5, DAY, "<c><f>A1</f></c>")));
    assertThat(read.survey().format()).isEqualTo("xlsx");
    assertThat(read.lines())
        .containsExactly(
            "A 1001 2026-03-14 39385.45",
            "00042 2 2026-03-14 0.01",
            "C 5.56E+15 2026-03-14 1.234 EUR",
            "! D 4 2026-03-14",
            "! E 5 2026-03-14");
  }

  @Test
  void readsSharedTextsGapsAndTheMacCalendar() {
    String strings =
        "<si><t>x</t></si>".repeat(300)
            + "<si><r><t>Ac</t></r><r><t>me_x000A_Ltd</t></r><rPh><t>no</t></rPh></si>";
    String row =
        "<row r='7'><c r='A7' t='s'><v>300</v></c><c r='C7' s='1'><v>44633</v></c><c r='D7'><v>5</v></c></row>";
    Read read = Read.of(Packed.workbook("date1904='1'", strings, HEADER + row));
    assertThat(read.lines()).containsExactly("Acme\nLtd 2026-03-14 5.00");
    assertThat(read.entry(0).source()).isEqualTo(new Source(6, 7, "S1"));
  }

  @Test
  void readsEverySheetThatHasTheColumns() {
    Read read =
        Read.of(
            xlsx(
                row("About this file"),
                HEADER + row("A", 1, DAY, 5),
                "",
                row("Value", "Vendor") + row(6, "B")));
    assertThat(read.lines()).containsExactly("A 1 2026-03-14 5.00", "B 6.00");
    assertThat(read.warnings()).contains("in (S1): not read").doesNotContain("S3");
  }

  @Test
  void aSummarySheetIsNotCountedAgain() {
    Read read =
        Read.of(
            xlsx(
                row("Supplier", "Sum of Amount") + row("A", 11) + row("Grand Total", 11),
                HEADER + row("A", 1, DAY, 5) + row("A", 2, DAY, 6)));
    assertThat(read.entries()).hasSize(2);
    assertThat(read.warnings()).isEqualTo("in (S1): not read, since it sums up other sheets.");
  }

  @Test
  void ordinalsDoNotDependOnWhichSheetsAreRead() {
    byte[] book =
        xlsx(row("Supplier", "Amount") + row("A", 1), row("Supplier", "Gross") + row("B", 2));
    assertThat(Read.of(book, "columns.amount=Gross").entry(0)).isEqualTo(Read.of(book).entry(1));
  }

  @Test
  void aWorkbookWithoutTheColumnsListsItsOwn() {
    assertThat(Read.rejection(xlsx(row("Who", "Amount") + row("A", 1))))
        .contains("(S1)", "\"Who\"", "columns.company-id");
  }
}
