package invoiceaggregator.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import invoiceaggregator.model.Attributes;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.Source;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RecordMapperTest {
  private static final Source SOURCE = new Source(0, 1, null);
  private static final List<String> COLUMNS =
      List.of("ID", "COMPANY_ID", "INVOICE_ID", "AMOUNT", "INVOICE_DATE");

  private static Entry entry(Object amount, Object date, String... settings) {
    return RecordMapper.of("staging", COLUMNS, Read.settings(settings))
        .entry(SOURCE, Arrays.asList(5, " A ", 77L, amount, date));
  }

  @Test
  void typedValuesAreExact() {
    assertThat(
            entry(
                new BigDecimal("1.234"),
                Timestamp.valueOf("2026-03-04 23:59:00"),
                "decimal-separator=comma",
                "date-format=dd/MM/yyyy"))
        .isEqualTo(
            new Entry(
                SOURCE,
                null,
                "A",
                "77",
                new BigDecimal("1.234"),
                "XXX",
                "2026-03-04",
                Attributes.of(Map.of("ID", "5")),
                null,
                null));
    assertThat(entry(0.1 + 0.2, null).amount()).hasToString("0.30");
    assertThat(entry(Double.NaN, null).problem()).contains("NaN");
    assertThat(entry(null, LocalDate.of(2026, 3, 4)).problem()).isEqualTo("the amount is blank");
  }

  @Test
  void textIsReadByItselfOrByTheSettings() {
    assertThat(entry("1.234,50", "13/02/2026"))
        .extracting(Entry::amount, Entry::invoiceDate)
        .containsExactly(new BigDecimal("1234.50"), "2026-02-13");
    assertThat(entry("1,234", "01/02/2026").problem()).contains("invoices.input.decimal-separator");
    assertThat(entry("1,234", "01/02/2026", "decimal-separator=point"))
        .extracting(Entry::amount, Entry::invoiceDate)
        .containsExactly(new BigDecimal("1234.00"), "01/02/2026");
  }

  @Test
  void columnsAreFoundAsForAFile() {
    assertThatThrownBy(
            () -> RecordMapper.of("staging", List.of("vendor", "net", "gross"), Read.settings()))
        .isInstanceOf(BadBatchException.class)
        .hasMessageContaining("\"net\" or \"gross\"");
  }
}
