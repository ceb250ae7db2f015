package invoiceaggregator.input;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.model.Entry;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TotalRowsTest {
  private static final String ROWS =
      "Supplier,Invoice,Date,Note,Amount,Code\nA,1,2026-01-01,x,10,\nB,2,2026-01-02,y,20,\n";
  private static final List<String> ENTRIES =
      List.of("A 1 2026-01-01 10.00", "B 2 2026-01-02 20.00");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Total,,,,%s,\n",
        "Total,,,,%s",
        ",Grand total:,,,%s,\n",
        ",,Summe,,%s,\n",
        "2 suppliers,2,Total,,%s,\n",
        "Total,-,-,-,%s,-\n",
        "Grand Total,,2026-01-31,,%s,\n",
        "Grand Total,2,,,%s,\n",
        "Total for A Ltd and others,,,,%s,\n",
        "**,,,,%s,\n-----,---,,,=====,\n",
        ",,,Total paid to hospitals - July,%s,\n",
        "Total spend for May 2026,,,,%s,\n* Notes follow\n"
      })
  void aTotalIsNoEntryAndMustAddUp(String total) {
    assertThat(Read.of(ROWS + total.formatted("30.00")).lines()).isEqualTo(ENTRIES);
    assertThat(Read.rejection(ROWS + total.formatted("30.01")))
        .contains("line 4", "30.01", "30.00", "cut off");
  }

  @Test
  void aBareSumIsATotalOnlyIfItAddsUp() {
    assertThat(Read.of(ROWS + ",,,,30,\n").lines()).isEqualTo(ENTRIES);
    assertThat(Read.of(ROWS + ",,,,31,\n").lines()).endsWith("! 31.00");
  }

  @ParameterizedTest
  @ValueSource(strings = {",3,,,30,", ",,2026-01-03,,30,", ",,,Rent,30,"})
  void aPaymentWithNoSupplierIsRejectedEvenIfItEqualsTheSum(String row) {
    Entry entry = Read.of(ROWS + row + "\n").entry(2);
    assertThat(entry.problem()).contains("company", "blank");
    assertThat(entry.amount()).isEqualByComparingTo("30");
  }

  @Test
  void aPaymentWithNoSupplierCountsTowardsTheTotal() {
    assertThat(Read.of(ROWS + ",3,,,5,\nTotal,,,,35,\n").entries()).hasSize(3);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Total,3,2026-01-03,,30,",
        "Total Print Limited,,,,30,",
        "Total Gas,3,,,30,",
        "TOTAL 4521,,2026-01-03,,20,",
        "New Balance,,2026-01-03,,30,",
        "C,,,Total,20,"
      })
  void aCompanyMayBeCalledTotal(String row) {
    assertThat(Read.of(ROWS + row + "\n").entry(2).problem()).isNull();
  }

  @Test
  void subtotalsAreCheckedAgainstTheirOwnRows() {
    String file =
        ROWS
            + "B,3,2026-01-03,,5,\nB Total,,,,%s,\nC,4,2026-01-04,,7,\nSubtotal,,,,7,\nGrand Total,,,,42,\n";
    assertThat(Read.of(file.formatted("25")).entries()).hasSize(4);
    assertThat(Read.rejection(file.formatted("26"))).contains("line 5", "26.00");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Total for %s,,,%3$s",
        "Total %s,,,%3$s",
        "Summe %s,,,%3$s",
        "%s Total,,2026-01-01,%3$s",
        "%s,%s Total,2026-01-01,%s",
        "* %s,,,%3$s",
        "%s,,,%3$s"
      })
  void aSubtotalMayNameItsCompanyOrInvoice(String subtotal) {
    String file =
        "Supplier,Invoice,Date,Amount\nA Ltd,1,2026-01-01,10\nA Ltd,1,2026-01-01,20\n"
            + subtotal.formatted("A Ltd", 1, 30)
            + "\nB Ltd,2,2026-01-01,5\n"
            + subtotal.formatted("B Ltd", 2, 5)
            + "\n";
    assertThat(Read.of(file).lines())
        .containsExactly(
            "A Ltd 1 2026-01-01 10.00", "A Ltd 1 2026-01-01 20.00", "B Ltd 2 2026-01-01 5.00");
  }

  @Test
  void aFigureBelowTheLastTotalIsRejected() {
    String file = ROWS + "Total,,,,30,\nAverage,,,,15,\n";
    assertThat(Read.of(file).lines()).endsWith("! Average 15.00");
    assertThat(Read.of(file + "C,3,,,1,\n").lines()).endsWith("Average 15.00", "C 3 1.00");
  }

  @Test
  void aRowWithoutNumberOrDateThatEqualsTheSumIsRejected() {
    assertThat(Read.of(ROWS + "All suppliers,,,,30,\n").lines()).endsWith("! All suppliers 30.00");
    assertThat(Read.of(ROWS + "All suppliers,,,,31,\n").lines()).endsWith("All suppliers 31.00");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Total", "Grand total"})
  void aDatedTotalThatCannotBeCheckedIsRejected(String label) {
    Read read =
        Read.of(
            "Supplier,Date,Amount\nA,2026-01-01,10\nB,2026-01-02,1O\nC,2026-01-03,20\n"
                + label
                + ",2026-01-31,40\n");
    assertThat(read.entry(2).problem()).isNull();
    assertThat(read.entry(3).problem()).contains("may be a total");
  }

  @Test
  void aTotalMayNameItsCurrencyInItsLabel() {
    assertThat(
            Read.of("Supplier,Ref,Amount\nA,1,£1\nB,2,€2\nC,3,£4\nTotal GBP,,5\nTotal EUR,,2\n")
                .entries())
        .hasSize(3);
  }

  @Test
  void aRepeatedPaymentIsNoSubtotal() {
    assertThat(Read.of(ROWS + "B,,,,20,\nB,,,,50,\n").entries()).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Closing balance,,2026-01-31,,530,\n",
        "Übertrag,,,,30,\n",
        "Total,,,,30,\n\nA,,,,10,\nB,,,,20,\n",
        "\nSupplier,Total\nB,20\nA,10\nGrand Total,30\n"
      })
  void balancesAndSummariesAreLeftOutWithAWarning(String rows) {
    Read read = Read.of(ROWS + rows);
    assertThat(read.lines()).isEqualTo(ENTRIES);
    assertThat(read.warnings()).containsAnyOf("a note", "a summary");
  }

  @Test
  void aRowThatOnlyItsAmountMakesATotalGetsAWarning() {
    Read read =
        Read.of("Supplier,Date,Amount\nA,2026-01-01,10\nB,2026-01-02,20\nTotal,2026-01-31,30\n");
    assertThat(read.entries()).hasSize(2);
    assertThat(read.warnings()).contains("line 4: \"Total\" is taken for a total");
  }

  @Test
  void eachCurrencyMayHaveItsTotal() {
    assertThat(
            Read.of(
                    "Supplier,Ref,Amount,Currency\nA,1,1,EUR\nB,2,2,USD\nC,3,4,EUR\nTotal,,5,EUR\nTotal,,2,USD\n")
                .entries())
        .hasSize(3);
  }

  @Test
  void aTotalMayStandAboveItsRows() {
    String file = "Supplier,Ref,Amount\nTotal,,%s\nA,1,1\nB,2,2\n";
    assertThat(Read.of(file.formatted("3")).entries()).hasSize(2);
    assertThat(Read.rejection(file.formatted("4"))).contains("4.00", "3.00");
  }

  @Test
  void anUnreadableAmountExplainsADifference() {
    Read read = Read.of(ROWS + "C,3,2026-01-03,,five,\nTotal,,,,35,\n");
    assertThat(read.lines()).endsWith("! C 3 2026-01-03");
    assertThat(read.warnings()).contains("35.00", "30.00");
  }
}
