package invoiceaggregator.input;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The text of cells, whatever the format. */
final class Cells {
  private static final MathContext SPREADSHEET_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);
  private static final BigDecimal NOISE = new BigDecimal("5E-7");

  private Cells() {}

  /** Trimmed, and without the NULs and lone surrogates that a database cannot store. */
  static String clean(String text) {
    int from = 0;
    int to = text.length();
    while (from < to && isPadding(text.charAt(from))) {
      from++;
    }
    while (from < to && isPadding(text.charAt(to - 1))) {
      to--;
    }
    for (int i = from; i < to; i++) {
      char c = text.charAt(i);
      if (c == 0 || Character.isSurrogate(c)) {
        return storable(text.substring(from, to));
      }
    }
    return text.substring(from, to);
  }

  private static String storable(String text) {
    StringBuilder result = new StringBuilder(text.length());
    text.codePoints()
        .filter(c -> c != 0)
        .map(c -> Character.getType(c) == Character.SURROGATE ? 0xFFFD : c)
        .forEach(result::appendCodePoint);
    return result.toString();
  }

  private static boolean isPadding(char c) {
    return c <= ' ' || (c >= 0xA0 && (Character.isSpaceChar(c) || c == 0xFEFF || c == 0x200B));
  }

  static String composed(String text) {
    return Normalizer.normalize(text, Normalizer.Form.NFC);
  }

  /** The words and numbers of a text, in lower case and without accents. */
  static List<String> words(String text) {
    List<String> words = new ArrayList<>();
    StringBuilder word = new StringBuilder();
    String plain = Normalizer.normalize(text, Normalizer.Form.NFKD).toLowerCase(Locale.ROOT) + " ";
    for (int i = 0; i < plain.length(); i++) {
      char c = plain.charAt(i);
      if (Character.isLetterOrDigit(c)) {
        word.append(c);
      } else if (!word.isEmpty() && Character.getType(c) != Character.NON_SPACING_MARK) {
        words.add(word.toString());
        word.setLength(0);
      }
    }
    return words;
  }

  static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  static boolean isDigits(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (!isDigit(text.charAt(i))) {
        return false;
      }
    }
    return !text.isEmpty();
  }

  static boolean hasDigit(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isDigit(text.charAt(i))) {
        return true;
      }
    }
    return false;
  }

  /** The decimal that a binary floating-point number stands for: 0.30000000000000004 is 0.3. */
  static BigDecimal withoutNoise(BigDecimal number) {
    BigDecimal shown = number.round(SPREADSHEET_DIGITS).stripTrailingZeros();
    if (shown.scale() > 6 && shown.scale() < 400) {
      // Sums and differences carry their error into the 15 digits that a spreadsheet keeps.
      BigDecimal near = shown.setScale(4, RoundingMode.HALF_EVEN);
      if (near.subtract(shown).abs().compareTo(NOISE) < 0) {
        return near.stripTrailingZeros();
      }
    }
    return shown;
  }

  static String quote(String text) {
    return '"' + shorten(text, 60) + '"';
  }

  static String shorten(String text, int length) {
    if (text.length() <= length) {
      return text;
    }
    return text.substring(0, length - (Character.isLowSurrogate(text.charAt(length - 3)) ? 4 : 3))
        + "...";
  }
}
