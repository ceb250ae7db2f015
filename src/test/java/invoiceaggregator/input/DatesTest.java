package invoiceaggregator.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatesTest {
  private static String file(String... dates) {
    return Arrays.stream(dates)
        .map(date -> "A|1|5|" + date + "\n")
        .collect(Collectors.joining("", "Supplier|Invoice|Amount|Date\n", ""));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-03-14",
        "2026/3/14",
        "20260314",
        "14032026",
        "14/03/2026",
        "3/14/26",
        "14.3.26",
        "14-Mar-26",
        "14MAR2026",
        "March 14, 2026",
        "Saturday, 14th March 2026",
        "14. März 2026",
        "14 mars 2026",
        "2026-03-14T23:30:00-05:00",
        "3/14/2026 1:05 PM",
        "46095"
      })
  void readsUsualSpellings(String typed) {
    Read read = Read.of(file(typed));
    assertThat(read.entry(0).invoiceDate()).isEqualTo("2026-03-14");
    assertThat(read.warnings()).isEmpty();
  }

  @Test
  void theLastRowCanSettleTheOrder() {
    assertThat(Read.of(file("01/02/2026", "13/02/2026")).entry(0).invoiceDate())
        .isEqualTo("2026-02-01");
    assertThat(Read.of(file("01/02/2026", "02/13/2026")).entry(0).invoiceDate())
        .isEqualTo("2026-01-02");
  }

  @Test
  void anAmbiguousDateIsKeptAsTyped() {
    Read read = Read.of(file("01/02/2026", "03/03/2026"));
    assertThat(read.lines()).containsExactly("A 1 01/02/2026 5.00", "A 1 2026-03-03 5.00");
    assertThat(read.warnings()).contains("line 2", "invoices.input.date-format=dd/MM/yyyy");
    assertThat(Read.of(file("01/02/2026", "13/02/2026", "02/13/2026")).entry(0).invoiceDate())
        .isEqualTo("01/02/2026");
  }

  @Test
  void theFormatSettlesTheOrderEvenAfterAResave() {
    Read read = Read.of(file("01/02/2026", "1/2/26", "2026-01-02"), "date-format=MM/dd/yyyy");
    assertThat(read.lines()).containsOnly("A 1 2026-01-02 5.00");
    assertThat(read.warnings()).isEmpty();
    assertThat(Read.of(file("260102"), "date-format=yyMMdd").entry(0).invoiceDate())
        .isEqualTo("2026-01-02");
  }

  @ParameterizedTest
  @ValueSource(strings = {"2026-02-30", "Apr-14", "soon"})
  void anUnreadableDateDoesNotStopTheMoney(String typed) {
    Read read = Read.of(file(typed));
    assertThat(read.lines()).containsExactly("A 1 5.00");
    assertThat(read.entry(0).attributes().get("Date")).isEqualTo(typed);
    assertThat(read.warnings()).contains(typed, "not a date");
  }

  @Test
  void datevTakesTheYearAndCurrencyFromItsFirstLine() {
    Read read =
        Read.of(
            """
        "EXTF";700;21;"Buchungsstapel";13;;;;;;1;2;20250701;4;20250701;20260630;;;1;0;0;"EUR"
        Umsatz (ohne Soll/Haben-Kz);Soll/Haben-Kennzeichen;WKZ Umsatz;Basis-Umsatz;Konto;\
        Gegenkonto (ohne BU-Schlüssel);Belegdatum;Belegfeld 1
        10,50;"S";"";;4400;70001;3112;"R1"
        20,00;"H";"CHF";19,00;4400;70002;102;"R2"
        """);
    assertThat(read.lines())
        .containsExactly("70001 R1 2025-12-31 10.50 EUR", "70002 R2 2026-02-01 -20.00 CHF");
  }
}
