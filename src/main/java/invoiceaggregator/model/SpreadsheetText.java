package invoiceaggregator.model;

/** Keeps text that is written into a CSV from being run as a formula by a spreadsheet. */
public final class SpreadsheetText {
  private static final String FORMULA_STARTS = "=+-@\t\r\n\uFF1D\uFF0B\uFF0D\uFF20";

  private SpreadsheetText() {}

  /** For text cells only: a negative amount must stay a number. */
  public static String guard(String text) {
    int start = 0;
    while (start < text.length() && text.charAt(start) == ' ') {
      start++;
    }
    boolean formula = start < text.length() && FORMULA_STARTS.indexOf(text.charAt(start)) >= 0;
    return formula ? "'" + text : text;
  }
}
