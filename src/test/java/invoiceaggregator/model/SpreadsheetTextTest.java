package invoiceaggregator.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpreadsheetTextTest {
  @ParameterizedTest
  @ValueSource(strings = {"=1+1", "+1", "-A1", "@SUM(A1)", "\t=1", "  =1", "＝1"})
  void guardsWhatASpreadsheetWouldRun(String text) {
    assertThat(SpreadsheetText.guard(text)).isEqualTo("'" + text);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", " ", "Acme", "A-1=2"})
  void leavesOtherTextAlone(String text) {
    assertThat(SpreadsheetText.guard(text)).isEqualTo(text);
  }
}
