package invoiceaggregator.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a spreadsheet's number format says about a number.
 *
 * @param digits how many digits a whole number is padded to with zeros
 */
record CellStyle(boolean date, int digits, Row.Numeric numeric) {
  static final CellStyle GENERAL = new CellStyle(false, 0, Row.Numeric.PLAIN);

  private static final CellStyle DATE = new CellStyle(true, 0, Row.Numeric.PLAIN);
  private static final Pattern BUILT_IN_DATES = Pattern.compile("1[4-7]|22|2[7-9]|3[0-16]|5[0-8]");
  private static final Pattern LITERALS = Pattern.compile("\"[^\"]*\"|\\[[^\\]]*]|[\\\\_*].");
  private static final Pattern DATE_PARTS = Pattern.compile("(?i)[dy]|mmm");

  /** A bare dollar sign is left out: many programs write it for any money. */
  private static final Pattern CURRENCY =
      Pattern.compile("\\[\\$([^-\\]]+)|\" ?([A-Z]{3}) ?\"|(?<!_)([£€])");

  /** The styles of a workbook, in the order that cells refer to them. */
  static List<CellStyle> read(Content part, Pass pass) throws IOException {
    Map<String, CellStyle> formats = new HashMap<>();
    List<CellStyle> styles = new ArrayList<>();
    try (Xml xml = new Xml(part, pass)) {
      String section = "";
      while (xml.next()) {
        if (xml.depth() == 2) {
          section = xml.name();
        } else if (xml.isStart("numFmt") && section.equals("numFmts")) {
          formats.put(formatId(xml), of(Cells.shorten(xml.attribute("formatCode"), 255)));
        } else if (xml.isStart("xf") && section.equals("cellXfs")) {
          String id = formatId(xml);
          styles.add(
              formats.getOrDefault(id, BUILT_IN_DATES.matcher(id).matches() ? DATE : GENERAL));
        }
        if (formats.size() + styles.size() > Limits.CELL_STYLES) {
          throw part.place().pastLimit(0, Limits.CELL_STYLES, "cell styles");
        }
      }
    }
    return styles;
  }

  private static String formatId(Xml xml) {
    return Cells.shorten(xml.attribute("numFmtId"), 20);
  }

  private static CellStyle of(String code) {
    if (DATE_PARTS.matcher(LITERALS.matcher(code).replaceAll("")).find()) {
      return DATE;
    }
    if (code.matches("0{2,20}")) {
      return new CellStyle(false, code.length(), Row.Numeric.PLAIN);
    }
    Matcher mark = CURRENCY.matcher(code);
    if (!mark.find()) {
      return GENERAL;
    }
    String currency = mark.group(mark.group(1) != null ? 1 : mark.group(2) != null ? 2 : 3);
    return new CellStyle(false, 0, new Row.Numeric(Currencies.mark(currency)));
  }
}
