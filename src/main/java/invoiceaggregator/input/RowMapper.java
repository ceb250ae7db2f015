package invoiceaggregator.input;

import invoiceaggregator.model.Attributes;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.InvoiceNumbers;
import invoiceaggregator.model.Money;
import invoiceaggregator.model.Source;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes entries of the rows under one header. */
final class RowMapper {
  private static final Set<String> DEBITS =
      Set.of(
          "",
          "s",
          "soll",
          "d",
          "dr",
          "db",
          "debit",
          "dbit",
          "invoice",
          "bill",
          "pi",
          "rechnung",
          "facture");
  private static final Set<String> CREDIT_NOTES =
      Set.of("creditnote", "creditmemo", "credit", "crn", "pc", "gutschrift", "avoir");
  private static final Set<String> CREDITS = Set.of("h", "haben", "c", "cr", "credit", "crdt");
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
  private final String defaultCurrency;

  private final Memo<String> companies;
  private final Memo<String> scopes = new Memo<>(Cells::composed);
  private final Memo<String> currencies;
  private final Memo<String> sides = new Memo<>(RowMapper::side);
  private final int[] attributeColumns;
  private final Repeats<String> texts = new Repeats<>();
  private final Repeats<Attributes> others = new Repeats<>();
  private final List<String> attributeNames;

  /** The current row's faults, and the columns whose text is then kept among the attributes. */
  private final List<String> problems = new ArrayList<>();

  private final BitSet unread = new BitSet();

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

    defaultCurrency = header.currency() != null ? header.currency() : settings.currency();
    companies =
        new Memo<>(
            text -> {
              String company = Cells.composed(text);
              return aliases.getOrDefault(company, company);
            });
    currencies =
        new Memo<>(
            text -> {
              String mark = Currencies.mark(text);
              return mark != null
                  ? Currencies.resolve(mark, defaultCurrency)
                  : Objects.toString(Currencies.code(text), "");
            });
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

  private static String side(String text) {
    return String.join("", Cells.words(text));
  }

  static boolean saysCreditNote(String text) {
    return CREDIT_NOTES.contains(side(text));
  }

  boolean isFor(Header other) {
    return columns == other.columns();
  }

  /** The row's invoice number; null if it is blank or says that there is none. */
  static @Nullable String number(Row row, Columns columns) {
    String number = row.cell(columns.number);
    return number.isEmpty() || (number.length() < 5 && NO_NUMBERS.contains(number)) ? null : number;
  }

  Entry entry(Source source, Row row, @Nullable String corrects, boolean belowTotal) {
    problems.clear();
    unread.clear();
    checkShape(row);
    boolean aligned = problems.isEmpty();
    if (belowTotal) {
      problems.add(
          "the row stands below the total and has no number or date; if it is a payment, give it one");
    }
    String company = company(row);
    String number = key(row, columns.number, Field.NUMBER).isEmpty() ? null : number(row, columns);
    String scope = key(row, columns.scope, Field.SCOPE);
    Amount written = columns.money(row);
    String currency = currency(row, written);
    BigDecimal amount = aligned ? amount(row, written) : null;
    if (amount == null) {
      unread.set(columns.amount);
      unread.set(columns.credit < 0 ? columns.amount : columns.credit);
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
        problems.isEmpty() ? null : String.join("; ", problems));
  }

  /** In delimited text, a stray delimiter or a cut moves or shortens the amount. */
  private void checkShape(Row row) {
    if (row.width == 0) {
      return;
    }
    if (row.cells.length > header.width() || isSplit(row)) {
      problems.add(
          "the row has "
              + row.width
              + " cells, which do not fit the header's "
              + columns.names.size()
              + "; a value with the delimiter in it needs quotes");
    } else if (charset != null
        && row.width < header.width()
        && Arrays.stream(row.cells).anyMatch(cell -> cell.indexOf('\uFFFD') >= 0)) {
      // A wrong multi-byte character set can take a delimiter for part of a character.
      problems.add("the row has too few cells and unreadable characters" + charsetHint(charset));
    } else if (row.unfinished
        && row.width < Math.min(columns.names.size(), notation.narrowest())
        && !TotalLook.of(row, columns).mayBeTotal()) {
      problems.add(
          "the file ends after "
              + row.width
              + " of this row's "
              + columns.names.size()
              + " cells, so it may be cut off");
    }
  }

  /** Whether an unquoted 1,234.56 seems to have spilled into a column that is usually empty. */
  private boolean isSplit(Row row) {
    int money = columns.moneyColumn(row);
    int next = money + 1;
    boolean room =
        columns.isUnnamed(next) || row.width > Math.max(header.width(), notation.narrowest());
    return room
        && !row.cell(next).isEmpty()
        && START_OF_AMOUNT.matcher(row.cell(money)).matches()
        && REST_OF_AMOUNT.matcher(row.cell(next)).matches();
  }

  private String company(Row row) {
    String text = key(row, columns.company, Field.COMPANY);
    if (row.cell(columns.company).isEmpty()) {
      problems.add("the company" + in(columns.company, Field.COMPANY) + " is blank");
    } else if (text.startsWith("#") && SPREADSHEET_ERRORS.contains(text)) {
      refuse(row, columns.company, Field.COMPANY, "is a spreadsheet error");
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
    refuse(row, column, field, "is past the limit of " + Limits.KEY_CHARACTERS + " characters");
    return "";
  }

  private String currency(Row row, @Nullable Amount amount) {
    String mark = amount != null && amount.mark() != null ? amount.mark() : columns.headingCurrency;
    String text = row.cell(columns.currency);
    if (text.isEmpty()) {
      Row.Numeric numeric = row.numeric(columns.moneyColumn(row));
      mark = mark == null && numeric != null ? numeric.currency() : mark;
      String marked = mark == null ? Money.NO_CURRENCY : Currencies.resolve(mark, defaultCurrency);
      return marked.equals(Money.NO_CURRENCY) ? defaultCurrency : currencies.get(marked);
    }
    String code = currencies.get(text);
    if (code.isEmpty()) {
      refuse(row, columns.currency, Field.CURRENCY, "is not a three-letter code");
      return Money.NO_CURRENCY;
    }
    if (mark != null && !Currencies.resolve(mark, code).equals(code)) {
      refuse(
          row,
          columns.currency,
          Field.CURRENCY,
          "differs from the amount's "
              + mark
              + "; if the amount is converted, set "
              + Field.CURRENCY.setting()
              + "="
              + InputSettings.NO_COLUMN);
      return Money.NO_CURRENCY;
    }
    return code;
  }

  private @Nullable BigDecimal amount(Row row, @Nullable Amount written) {
    BigDecimal amount = written == null ? null : written.value(notation.separator());
    if (amount == null) {
      int column = columns.moneyColumn(row);
      String text = row.cell(column);
      if (text.isEmpty()) {
        problems.add("the amount" + in(columns.amount, Field.AMOUNT) + " is blank");
      } else {
        refuse(
            row,
            column,
            Field.AMOUNT,
            written == null ? whyNoAmount(text, charset) : whySeparatorFails());
      }
      return null;
    }
    if (columns.credit >= 0) {
      return hasSign(row, columns.amount) || hasSign(row, columns.credit) ? null : amount;
    }
    if (columns.debitCredit < 0) {
      return amount;
    }
    String side = sides.get(row.cell(columns.debitCredit));
    if (CREDITS.contains(side) || CREDIT_NOTES.contains(side)) {
      // Some exports give a credit both the mark and a minus sign.
      return amount.abs().negate();
    }
    if (DEBITS.contains(side) && !row.cell(columns.debitCredit).equals("-")) {
      return amount;
    }
    refuse(
        row,
        columns.debitCredit,
        Field.DEBIT_CREDIT,
        "is none of S, H, D, C, DR, CR, Invoice and Credit note; if it does not sign the amount, set "
            + Field.DEBIT_CREDIT.setting()
            + "="
            + InputSettings.NO_COLUMN);
    return null;
  }

  /** Among debits or credits, a minus sign reverses in some exports and is decoration in others. */
  private boolean hasSign(Row row, int column) {
    Amount written = row.amount(column);
    if (written == null || written.signum() >= 0) {
      return false;
    }
    refuse(
        row,
        column,
        Field.AMOUNT,
        "is negative, so it could be a debit or a credit; write it with no sign in the right column");
    return true;
  }

  static String whyNoAmount(String text, @Nullable Charset charset) {
    if (text.chars().filter(Character::isDigit).count() > Limits.AMOUNT_DIGITS) {
      return "is past the limit of " + Limits.AMOUNT_DIGITS + " digits";
    }
    if (InvoiceNumbers.isMangled(text)) {
      return "has an exponent, so digits may be lost; write it out in full";
    }
    if (charset != null && text.chars().anyMatch(c -> c > '~')) {
      return "is not a number" + charsetHint(charset);
    }
    return "is not a number";
  }

  private static String charsetHint(Charset charset) {
    return " (the file was read as "
        + charset
        + "; if that is wrong, set invoices.input.charset=windows-1252 or whatever it is in)";
  }

  private String whySeparatorFails() {
    Amount.Separator separator = notation.separator();
    return separator == null
        ? "is ambiguous; set invoices.input.decimal-separator to point or comma"
        : "does not fit the decimal "
            + separator.name().toLowerCase(Locale.ROOT)
            + " that this batch is read with (invoices.input.decimal-separator)";
  }

  /** A date that cannot be read does not stop the money: its text becomes an attribute. */
  private @Nullable String date(Row row) {
    String text = row.cell(columns.date);
    if (text.isEmpty()) {
      return null;
    }
    String date = header.dates().resolve(text, notation.order());
    if (date == null) {
      unread.set(columns.date);
    }
    return date;
  }

  private void refuse(Row row, int column, Field field, String why) {
    unread.set(column);
    problems.add(
        "the " + field.words + " " + Cells.quote(row.cell(column)) + in(column, field) + " " + why);
  }

  private String in(int column, Field field) {
    String name = columns.names.get(column);
    return name.equalsIgnoreCase(field.ownName) ? "" : " in " + Cells.quote(name);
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
    if (unread.isEmpty() && row.cells.length <= named) {
      return length > LONGEST_SHARED ? usual : others.shared(usual);
    }
    Map<String, String> all = usual.toMap();
    unread.stream().forEach(column -> all.put(columns.names.get(column), row.cell(column)));
    for (int column = named; column < row.cells.length; column++) {
      all.putIfAbsent(Columns.unnamed(column), row.cells[column]);
    }
    all.values().removeIf(String::isEmpty);
    return Attributes.of(all);
  }
}
