package invoiceaggregator.input;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet of an xlsx file. */
final class SheetRows implements Rows {
  private static final int DAYS_FROM_1900_TO_1904 = 1462;
  private static final int LAST_SERIAL_DAY = 2_958_465;

  private final Place place;
  private final Workbook workbook;
  private final SharedStrings strings;
  private final Xml xml;
  private final Memo<String> dates = new Memo<>(this::dateText);
  private final List<String> cells = new ArrayList<>();
  private final List<Row.@Nullable Numeric> numerics = new ArrayList<>();
  private int line;
  private int characters;

  SheetRows(Workbook.Sheet sheet, Pass pass) throws IOException {
    place = sheet.place();
    workbook = sheet.workbook();
    strings = workbook.strings() == null ? new SharedStrings() : pass.strings(workbook.strings());
    xml = new Xml(sheet.content(), pass);
  }

  @Override
  public @Nullable Row next() throws IOException {
    while (xml.next()) {
      if (xml.isStart("row") && xml.depth() == 3) {
        readRow();
        if (!cells.isEmpty()) {
          return Row.typed(
              line - 1, line, cells.toArray(new String[0]), numerics.toArray(new Row.Numeric[0]));
        }
      }
    }
    return null;
  }

  private void readRow() throws IOException {
    line = Math.max(line + 1, index(xml.attribute("r")));
    cells.clear();
    numerics.clear();
    characters = 0;
    int column = -1;
    while (xml.next() && xml.depth() > 3) {
      if (xml.isStart("c")) {
        column = column(xml.attribute("r"), column + 1);
        readCell(column);
      }
    }
  }

  private static int column(String reference, int otherwise) {
    int column = 0;
    for (int i = 0; i < Math.min(reference.length(), 5) && reference.charAt(i) >= 'A'; i++) {
      column = column * 26 + (reference.charAt(i) & 31);
    }
    return column == 0 ? otherwise : column - 1;
  }

  /** The whole number in a reference, or -1. */
  private static int index(String text) {
    return text.length() < 10 && Cells.isDigits(text) ? Integer.parseInt(text) : -1;
  }

  private void readCell(int column) throws IOException {
    String type = xml.attribute("t");
    int styleIndex = index(xml.attribute("s"));
    int depth = xml.depth();
    String value = "";
    boolean formula = false;
    while (xml.next() && xml.depth() > depth) {
      if (xml.isEnd("v")) {
        value = xml.text();
      } else if (xml.isStart("is")) {
        value = SharedStrings.richText(xml, place);
      } else {
        formula |= xml.isStart("f");
      }
    }
    if (value.isEmpty()) {
      add(column, formula && !type.equals("str") ? "#NOT CALCULATED" : "", null);
      return;
    }
    switch (type) {
      case "s" -> add(column, shared(value), null);
      case "b" -> add(column, value.equals("0") ? "FALSE" : "TRUE", null);
      case "inlineStr" -> add(column, Cells.clean(value), null);
      case "", "n" -> {
        List<CellStyle> styles = workbook.styles();
        addNumber(
            column,
            Cells.clean(value),
            styleIndex >= 0 && styleIndex < styles.size()
                ? styles.get(styleIndex)
                : CellStyle.GENERAL);
      }
      default -> add(column, SharedStrings.unescape(value), null);
    }
  }

  private String shared(String reference) {
    String text = strings.get(index(reference.strip()));
    if (text == null) {
      throw place.damaged(line, "workbook", "a cell refers to a text that is missing");
    }
    return text;
  }

  private void addNumber(int column, String stored, CellStyle style) {
    if (style.date()) {
      add(column, dates.get(stored), null);
    } else if (Cells.isDigits(stored)) {
      add(
          column,
          "0".repeat(Math.max(0, style.digits() - stored.length())) + stored,
          style.numeric());
    } else {
      BigDecimal number = Amount.decimal(stored);
      add(
          column,
          number == null ? stored : numberText(Cells.withoutNoise(number)),
          style.numeric());
    }
  }

  /** Past 15 digits a spreadsheet has dropped some, so such a number must look mangled. */
  private static String numberText(BigDecimal number) {
    long exponent = (long) number.precision() - number.scale() - 1;
    if (exponent >= 15 || exponent < -Limits.AMOUNT_DIGITS) {
      BigDecimal mantissa = new BigDecimal(number.unscaledValue(), number.precision() - 1);
      return mantissa.toPlainString() + (exponent < 0 ? "E" : "E+") + exponent;
    }
    return number.toPlainString();
  }

  private String dateText(String stored) {
    BigDecimal number = Amount.decimal(stored);
    double days = number == null ? 0 : number.doubleValue();
    if (days < 1 || days > LAST_SERIAL_DAY) {
      return stored;
    }
    days += workbook.countsFrom1904() ? DAYS_FROM_1900_TO_1904 : 0;
    LocalDateTime time =
        DateText.SERIAL_DAY_ZERO.atStartOfDay().plusSeconds(Math.round(days * 86_400));
    return time.toLocalTime().toSecondOfDay() == 0
        ? time.toLocalDate().toString()
        : time.toString();
  }

  private void add(int column, String text, Row.@Nullable Numeric numeric) {
    if (text.isEmpty()) {
      return;
    }
    characters += text.length();
    if (characters > Limits.ROW_CHARACTERS) {
      throw place.rowTooLong(line);
    }
    if (column >= Limits.COLUMNS) {
      throw place.pastLimit(line, Limits.COLUMNS, "columns");
    }
    while (cells.size() <= column) {
      cells.add("");
      numerics.add(null);
    }
    cells.set(column, text);
    numerics.set(column, numeric);
  }

  @Override
  public int span() {
    return line;
  }

  @Override
  public void close() throws IOException {
    xml.close();
  }
}
