package invoiceaggregator.model;

import java.math.BigDecimal;
import java.util.Currency;
import java.util.Map;
import java.util.stream.Collectors;

/** How amounts are written. They are never rounded. */
public final class Money {
  /** The currency of an entry that names none. */
  public static final String NO_CURRENCY = "XXX";

  private Money() {}

  /** Loaded on first use, since the JDK's currency table is slow to read. */
  private static final class Decimals {
    static final Map<String, Integer> USUAL =
        Currency.getAvailableCurrencies().stream()
            .filter(currency -> currency.getDefaultFractionDigits() >= 0)
            .collect(
                Collectors.toMap(Currency::getCurrencyCode, Currency::getDefaultFractionDigits));
  }

  /** The amount with its currency's usual decimals, or more if it has more: 12.3 is 12.30. */
  public static BigDecimal scaled(BigDecimal amount, String currency) {
    int usual = Decimals.USUAL.getOrDefault(currency, 2);
    if (amount.scale() == usual) {
      return amount;
    }
    BigDecimal shortest = amount.stripTrailingZeros();
    return shortest.scale() < usual ? shortest.setScale(usual) : shortest;
  }

  public static String text(BigDecimal amount, String currency) {
    return scaled(amount, currency).toPlainString();
  }
}
