package invoiceaggregator.model;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How the parts of an invoice's identity are compared, given that a re-save changes them. */
public final class InvoiceNumbers {
  private static final Pattern MANGLED = Pattern.compile("\\d([.,]\\d+)?[Ee]\\+\\d{2,3}");

  private InvoiceNumbers() {}

  /** Whether a spreadsheet has cut this number down to a few digits, as in 5.56E+15. */
  public static boolean isMangled(String invoiceId) {
    return invoiceId.indexOf('+') > 0 && MANGLED.matcher(invoiceId).matches();
  }

  /** Whether a row with this number belongs to an invoice. */
  public static boolean isNumber(@Nullable String invoiceId) {
    for (int i = 0; invoiceId != null && i < invoiceId.length(); i++) {
      if (!isSpacing(invoiceId.charAt(i))) {
        return !isMangled(invoiceId);
      }
    }
    return false;
  }

  /** The number to compare by, or null if the row belongs to no invoice. */
  public static @Nullable String number(@Nullable String invoiceId) {
    return invoiceId != null && isNumber(invoiceId) ? fold(invoiceId) : null;
  }

  public static boolean isSpacing(char c) {
    return c <= ' ' || (c > '~' && Character.isSpaceChar(c));
  }

  /** The text without case, spacing and leading zeros. */
  public static String fold(String text) {
    if (isFolded(text)) {
      return text;
    }
    char[] folded = new char[text.length()];
    int length = 0;
    for (int i = 0; i < folded.length; i++) {
      char c = text.charAt(i);
      if (isSpacing(c)) {
        continue;
      }
      if (length == 1 && folded[0] == '0') {
        length = 0;
      }
      folded[length++] = Character.toUpperCase(c);
    }
    return new String(folded, 0, length);
  }

  private static boolean isFolded(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) <= ' ' || text.charAt(i) >= 'a') {
        return false;
      }
    }
    return !text.startsWith("0");
  }
}
