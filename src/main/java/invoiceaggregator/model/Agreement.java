package invoiceaggregator.model;

import org.jspecify.annotations.Nullable;

/**
 * What, besides equal amounts, decides whether two rows agree.
 *
 * @param date null if missing or ambiguous
 */
public record Agreement(@Nullable String date, String currency) {
  public static Agreement of(Entry entry) {
    return new Agreement(certainDate(entry), entry.currency());
  }

  /** The entry's date, unless it is missing or was kept as typed. */
  public static @Nullable String certainDate(Entry entry) {
    String date = entry.invoiceDate();
    return date != null && date.length() == 10 && date.charAt(4) == '-' && date.charAt(7) == '-'
        ? date
        : null;
  }

  boolean agreesWith(Agreement other) {
    return (date == null || other.date == null || date.equals(other.date))
        && (currency.equals(other.currency)
            || currency.equals(Money.NO_CURRENCY)
            || other.currency.equals(Money.NO_CURRENCY));
  }
}
