package invoiceaggregator.input;

import invoiceaggregator.model.Attributes;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.Money;
import invoiceaggregator.model.Source;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes entries of the rows under one header. */
final class RowMapper {
  private static final Set<String> NO_NUMBERS = Set.of("-", "n/a", "N/A", "#N/A", "NULL");
  private static final Set<String> SPREADSHEET_ERRORS =
      Set.of("#N/A", "#NV", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NOT CALCULATED");
  private static final int LONGEST_SHARED = 80;
  private static final Pattern REST_OF_AMOUNT = Pattern.compile("\\d{2,3}|\\d+\\.\\d+");
  private static final Pattern START_OF_AMOUNT = Pattern.compile("\\D{0,4}\\d+");

  private final Header header;
  private final Columns columns;
  private final Notation notation;
  private final @Nullable Charset charset;
  private final @Nullable String defaultScope;

  private final Memo<String> companies;
  private final Memo<String> scopes = new Memo<>(Cells::composed);
  private final int[] attributeColumns;
  private final Repeats<String> texts = new Repeats<>();
  private final Repeats<Attributes> others = new Repeats<>();
  private final List<String> attributeNames;
  private final RowFaults faults;
  private final RowMoney money;

  RowMapper(
      Header header,
      Notation notation,
      InputSettings settings,
      Map<String, String> aliases,
      @Nullable Charset charset) {
    this.header = header;
    this.notation = notation;
    this.charset = charset;
    columns = header.columns();
    defaultScope = settings.scope();

    companies =
        new Memo<>(
            text -> {
              String company = Cells.composed(text);
              return aliases.getOrDefault(company, company);
            });
    faults = new RowFaults(columns);
    money = new RowMoney(header, notation, settings, charset, faults);
    List<Integer> fields =
        List.of(
            columns.company,
            columns.amount,
            columns.credit,
            columns.number,
            columns.currency,
            columns.date,
            columns.scope);
    attributeColumns =
        IntStream.range(0, columns.names.size()).filter(i -> !fields.contains(i)).toArray();
    attributeNames = Arrays.stream(attributeColumns).mapToObj(columns.names::get).toList();
  }

  boolean isFor(Header other) {
    return columns == other.columns();
  }

  /** The row's invoice number; null if it is blank or says that there is none. */
  static @Nullable String number(Row row, Columns columns) {
    String number = row.cell(columns.number);
    return number.isEmpty() || (number.length() < 5 && NO_NUMBERS.contains(number)) ? null : number;
  }

  /** With a {@code doubt}, the row is rejected for that reason. */
  Entry entry(Source source, Row row, @Nullable String corrects, @Nullable String doubt) {
    faults.clear();
    checkShape(row);
    boolean aligned = faults.isEmpty();
    if (doubt != null) {
      faults.add(doubt);
    }
    String company = company(row);
    String number = key(row, columns.number, Field.NUMBER).isEmpty() ? null : number(row, columns);
    String scope = key(row, columns.scope, Field.SCOPE);
    Amount written = columns.money(row);
    String currency = money.currency(row, written);
    BigDecimal amount = aligned ? money.amount(row, written) : null;
    if (amount == null) {
      faults.unread.set(columns.amount);
      faults.unread.set(columns.credit < 0 ? columns.amount : columns.credit);
    }
    String date = date(row);
    return new Entry(
        source,
        scope.isEmpty() ? defaultScope : scopes.get(scope),
        company,
        number,
        amount == null ? null : Money.scaled(amount, currency),
        currency,
        date,
        attributes(row),
        corrects,
        faults.describe());
  }

  /** In delimited text, a stray delimiter or a cut moves or shortens the amount. */
  private void checkShape(Row row) {
    if (row.width == 0) {
      return;
    }
    if (row.cells.length > header.width() || isSplit(row)) {
      faults.add(
          "the row has "
              + row.width
              + " cells, which do not fit the header's "
              + columns.names.size()
              + "; a value with the delimiter in it needs quotes");
    } else if (charset != null
        && row.width < header.width()
        && Arrays.stream(row.cells).anyMatch(cell -> cell.indexOf('\uFFFD') >= 0)) {
      // A wrong multi-byte character set can take a delimiter for part of a character.
      faults.add(
          "the row has too few cells and unreadable characters" + RowFaults.charsetHint(charset));
    } else if (row.unfinished
        && row.width < Math.min(columns.names.size(), notation.narrowest())
        && !TotalLook.of(row, columns).mayBeTotal()) {
      faults.add(
          "the file ends after "
              + row.width
              + " of this row's "
              + columns.names.size()
              + " cells, so it may be cut off");
    }
  }

  /** Whether an unquoted 1,234.56 seems to have spilled into a column that is usually empty. */
  private boolean isSplit(Row row) {
    int amount = columns.moneyColumn(row);
    int next = amount + 1;
    boolean room =
        columns.isUnnamed(next) || row.width > Math.max(header.width(), notation.narrowest());
    return room
        && !row.cell(next).isEmpty()
        && START_OF_AMOUNT.matcher(row.cell(amount)).matches()
        && REST_OF_AMOUNT.matcher(row.cell(next)).matches();
  }

  private String company(Row row) {
    String text = key(row, columns.company, Field.COMPANY);
    if (row.cell(columns.company).isEmpty()) {
      faults.add("the company" + faults.in(columns.company, Field.COMPANY) + " is blank");
    } else if (text.startsWith("#") && SPREADSHEET_ERRORS.contains(text)) {
      faults.refuse(row, columns.company, Field.COMPANY, "is a spreadsheet error");
      return "";
    }
    return companies.get(text);
  }

  /** The text of a field that the store indexes; empty if it is too long for that. */
  private String key(Row row, int column, Field field) {
    String text = row.cell(column);
    if (text.length() <= Limits.KEY_CHARACTERS) {
      return text;
    }
    faults.refuse(
        row, column, field, "is past the limit of " + Limits.KEY_CHARACTERS + " characters");
    return "";
  }

  /** A date that cannot be read does not stop the money: its text becomes an attribute. */
  private @Nullable String date(Row row) {
    String text = row.cell(columns.date);
    if (text.isEmpty()) {
      return null;
    }
    String date = header.dates().resolve(text, notation.order());
    if (date == null) {
      faults.unread.set(columns.date);
    }
    return date;
  }

  private Attributes attributes(Row row) {
    String[] values = new String[attributeColumns.length];
    int length = 0;
    for (int i = 0; i < values.length; i++) {
      String text = row.cell(attributeColumns[i]);
      values[i] = text.length() > LONGEST_SHARED ? text : texts.shared(text);
      length += text.length();
    }
    Attributes usual =
        values.length == 0 ? Attributes.NONE : new Attributes(attributeNames, values);
    int named = columns.names.size();
    if (faults.unread.isEmpty() && row.cells.length <= named) {
      return length > LONGEST_SHARED ? usual : others.shared(usual);
    }
    Map<String, String> all = usual.toMap();
    faults.unread.stream().forEach(column -> all.put(columns.names.get(column), row.cell(column)));
    for (int column = named; column < row.cells.length; column++) {
      all.putIfAbsent(Headings.unnamed(column), row.cells[column]);
    }
    all.values().removeIf(String::isEmpty);
    return Attributes.of(all);
  }
}
