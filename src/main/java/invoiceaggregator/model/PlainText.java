package invoiceaggregator.model;

import java.util.Locale;

/** Makes other people's text safe to show on a terminal or in a log. */
public final class PlainText {
  private PlainText() {}

  /** The text on one line, with control and direction characters spelled out. */
  public static String of(String text) {
    return keeping("", text);
  }

  /** As {@link #of}, for a cell of a CSV that is printed. It keeps its tabs and line ends. */
  public static String cell(String text) {
    return SpreadsheetText.guard(keeping("\t\r\n", text));
  }

  private static String keeping(String kept, String text) {
    StringBuilder plain = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if ((Character.isISOControl(c) && kept.indexOf(c) < 0)
          || (c >= 0x2028 && c <= 0x202E)
          || (c >= 0x2066 && c <= 0x2069)) {
        plain.append(c == '\n' ? "\\n" : String.format(Locale.ROOT, "\\u%04x", (int) c));
      } else {
        plain.append(c);
      }
    }
    return plain.toString();
  }

  /** As {@link #of}, cut to about {@code limit} characters. */
  public static String excerpt(String text, int limit) {
    String trimmed = text.strip();
    return trimmed.codePointCount(0, trimmed.length()) <= limit
        ? of(trimmed)
        : of(trimmed.substring(0, trimmed.offsetByCodePoints(0, limit))) + "...";
  }
}
