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
      strings = {"Total,3,2026-01-03,,30,", "Total Print Limited,,,,30,", "Total Gas,3,,,30,"})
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
