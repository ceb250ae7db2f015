package invoiceaggregator.input;

import java.math.BigDecimal;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The text of an amount, read both ways, since only the whole batch can say which is meant.
 *
 * @param withPoint the value if the decimal separator is a point; null if it cannot be
 * @param withComma likewise for a comma
 * @param mark the currency beside the figure, as {@link Currencies#mark} gives it
 */
record Amount(
    @Nullable BigDecimal withPoint, @Nullable BigDecimal withComma, @Nullable String mark) {
  enum Separator {
    POINT,
    COMMA
  }

  static final Amount ZERO = new Amount(BigDecimal.ZERO, BigDecimal.ZERO, null);

  private static final int LONGEST_TEXT = 100;
  private static final int DIGITS_IN_LONG = 18;
  private static final Pattern EXPONENT = Pattern.compile("-?\\d\\.\\d+[Ee][+-]?\\d{1,2}");

  /** Whether the two readings differ, as for 1,234. */
  boolean isAmbiguous() {
    return withPoint != null && withComma != null && withPoint.compareTo(withComma) != 0;
  }

  /** Whether it is written like 25,000, which in pounds has no decimal comma. */
  boolean mayBeWholePounds() {
    return isAmbiguous() && Objects.requireNonNull(withPoint).scale() == 0;
  }

  int signum() {
    return Objects.requireNonNull(withPoint != null ? withPoint : withComma).signum();
  }

  /** Null if the two differ in their currency or their separator. */
  @Nullable Amount minus(Amount other) {
    BigDecimal point =
        withPoint == null || other.withPoint == null ? null : withPoint.subtract(other.withPoint);
    BigDecimal comma =
        withComma == null || other.withComma == null ? null : withComma.subtract(other.withComma);
    boolean clash = mark != null && other.mark != null && !mark.equals(other.mark);
    return clash || (point == null && comma == null)
        ? null
        : new Amount(point, comma, mark != null ? mark : other.mark);
  }

  /** Null if the text does not fit the separator, or needs one and there is none. */
  @Nullable BigDecimal value(@Nullable Separator separator) {
    if (separator == null) {
      return isAmbiguous() ? null : withPoint != null ? withPoint : withComma;
    }
    return separator == Separator.POINT ? withPoint : withComma;
  }

  /** Reads a number as programs write it; null if it is none or has too many digits. */
  static @Nullable Amount exact(String text) {
    BigDecimal value = decimal(text);
    if (value == null
        || Math.max(value.precision(), value.scale()) - Math.min(value.scale(), 0)
            > Limits.AMOUNT_DIGITS) {
      return null;
    }
    return new Amount(value, value, null);
  }

  static @Nullable BigDecimal decimal(String text) {
    if (text.isEmpty() || text.length() > LONGEST_TEXT) {
      return null;
    }
    try {
      BigDecimal value = new BigDecimal(text);
      return value.scale() > -1000 && value.scale() < 1000 ? value : null;
    } catch (NumberFormatException e) {
      return null;
    }
  }

  /** Reads an amount as people write it; null if any character is not understood. */
  static @Nullable Amount parse(String typed) {
    if (typed.length() > LONGEST_TEXT) {
      return null;
    }
    String text = withPlainSigns(typed);
    int from = 0;
    int to = text.length();
    while (from < to && !Cells.isDigit(text.charAt(from))) {
      from++;
    }
    if (from == to) {
      return accountingZero(text);
    }
    while (!Cells.isDigit(text.charAt(to - 1))) {
      to--;
    }
    // The point in ".50" belongs to the figure, and the one in "Fr.50" to the currency.
    if (from > 0
        && isSeparator(text.charAt(from - 1))
        && (from == 1 || !Character.isLetter(text.charAt(from - 2)))) {
      from--;
    }
    BigDecimal point = figure(text, from, to, '.');
    BigDecimal comma = figure(text, from, to, ',');
    if (point == null && comma == null) {
      return withExponent(text);
    }
    if (from == 0 && to == text.length()) {
      return new Amount(point, comma, null);
    }
    return new Amount(point, comma, null).surroundedBy(text.substring(0, from), text.substring(to));
  }

  /** A spreadsheet's 1.23E+11 has lost digits, which 1.25000E+03 and a program's 1.0E7 have not. */
  private static @Nullable Amount withExponent(String text) {
    Amount amount = EXPONENT.matcher(text).matches() ? exact(text) : null;
    return amount != null
            && (!text.contains("+") || Objects.requireNonNull(amount.withPoint).scale() >= 2)
        ? amount
        : null;
  }

  private static boolean isSeparator(char c) {
    return c == '.' || c == ',';
  }

  private static String withPlainSigns(String text) {
    char[] plain = null;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c > '~') {
        plain = plain == null ? text.toCharArray() : plain;
        plain[i] = plainSign(c);
      }
    }
    return plain == null ? text : new String(plain);
  }

  private static char plainSign(char c) {
    if (c >= '\uFF01' && c <= '\uFF5E') {
      return (char) (c - '\uFF01' + '!');
    }
    return switch (c) {
      case '\u2212', '\u2010', '\u2011', '\u2013' -> '-';
      case '\u2019' -> '\'';
      default -> Character.isSpaceChar(c) ? ' ' : c;
    };
  }

  /** A spreadsheet's accounting format shows zero as a currency sign and a dash. */
  private static @Nullable Amount accountingZero(String text) {
    String mark = text.contains("-") ? Currencies.mark(text.replace('-', ' ')) : null;
    return mark == null ? null : new Amount(BigDecimal.ZERO, BigDecimal.ZERO, mark);
  }

  /** The unsigned figure, if its digits are grouped as they should be under this separator. */
  private static @Nullable BigDecimal figure(String text, int from, int to, char separator) {
    long value = 0;
    int digits = 0;
    int run = 0;
    char grouping = 0;
    boolean fraction = false;
    for (int i = from; i < to; i++) {
      char c = text.charAt(i);
      if (Cells.isDigit(c)) {
        value = value * 10 + (c - '0');
        digits++;
        run++;
        continue;
      }
      if (fraction) {
        return null;
      }
      if (c == separator) {
        if (grouping != 0 && run != 3) {
          return null;
        }
        fraction = true;
      } else if (grouping == 0) {
        if (!(isSeparator(c) || c == ' ' || c == '\'')
            || run < 1
            || run > 3
            || text.charAt(from) == '0') {
          return null;
        }
        grouping = c;
      } else if (c != grouping || !(run == 3 || (run == 2 && c == ','))) { // India writes 1,23,456.
        return null;
      }
      run = 0;
    }
    if (digits > Limits.AMOUNT_DIGITS || (!fraction && grouping != 0 && run != 3)) {
      return null;
    }
    int scale = fraction ? run : 0;
    if (digits <= DIGITS_IN_LONG) {
      return BigDecimal.valueOf(value, scale);
    }
    return new BigDecimal(text.substring(from, to).replaceAll("\\D", "")).movePointLeft(scale);
  }

  /** Applies the sign and the currency on either side of the figure. */
  private @Nullable Amount surroundedBy(String before, String after) {
    // In "12,-" the dash stands for no cents.
    if (after.length() > 1 && isSeparator(after.charAt(0)) && after.charAt(1) == '-') {
      after = after.substring(after.startsWith("--", 1) ? 3 : 2);
    }
    boolean brackets = before.contains("(");
    if (brackets != after.contains(")") || before.contains(")") || after.contains("(")) {
      return null;
    }
    int minuses = 0;
    int pluses = 0;
    String currency = null;
    String around = before + " " + after + " ";
    int wordStart = 0;
    for (int i = 0; i < around.length(); i++) {
      char c = around.charAt(i);
      if (" +-()".indexOf(c) < 0) {
        continue;
      }
      minuses += c == '-' || c == '(' ? 1 : 0;
      pluses += c == '+' ? 1 : 0;
      String word = around.substring(wordStart, i);
      wordStart = i + 1;
      if (word.isEmpty()) {
        continue;
      }
      boolean follows = i > before.length();
      if (word.equalsIgnoreCase("CR") || (follows && word.equals("H"))) {
        minuses++;
      } else if (word.equalsIgnoreCase("DR") || (follows && word.equals("S"))) {
        pluses++;
      } else {
        String next = Currencies.mark(word);
        currency = next == null || currency == null ? next : sameCurrency(currency, next);
        if (currency == null) {
          return null;
        }
      }
    }
    if (minuses + pluses > 1) {
      return null;
    }
    // Nobody writes pounds with a decimal comma and three decimals.
    BigDecimal comma =
        "GBP".equals(currency) && before.contains("£") && mayBeWholePounds() ? null : withComma;
    return new Amount(signed(withPoint, minuses), signed(comma, minuses), currency);
  }

  /** The code that both marks of "$12 CAD" stand for, or null if they differ. */
  private static @Nullable String sameCurrency(String first, String second) {
    String code = Currencies.resolve(first, second);
    return code.equals(Currencies.resolve(second, first)) ? code : null;
  }

  private static @Nullable BigDecimal signed(@Nullable BigDecimal value, int minuses) {
    return value == null || minuses == 0 ? value : value.negate();
  }
}
