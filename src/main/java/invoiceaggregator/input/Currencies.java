package invoiceaggregator.input;

import invoiceaggregator.model.Money;
import java.util.Currency;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Currency codes, and the marks that stand for them beside an amount or in a heading. */
final class Currencies {
  private static final Map<String, String> SIGNS =
      Map.ofEntries(
          Map.entry("£", "GBP"),
          Map.entry("STERLING", "GBP"),
          Map.entry("POUND STERLING", "GBP"),
          Map.entry("€", "EUR"),
          Map.entry("EURO", "EUR"),
          Map.entry("EUROS", "EUR"),
          Map.entry("US$", "USD"),
          Map.entry("C$", "CAD"),
          Map.entry("CA$", "CAD"),
          Map.entry("A$", "AUD"),
          Map.entry("AU$", "AUD"),
          Map.entry("NZ$", "NZD"),
          Map.entry("HK$", "HKD"),
          Map.entry("S$", "SGD"),
          Map.entry("R$", "BRL"),
          Map.entry("₹", "INR"),
          Map.entry("₩", "KRW"),
          Map.entry("₺", "TRY"),
          Map.entry("₪", "ILS"),
          Map.entry("ZŁ", "PLN"),
          Map.entry("KČ", "CZK"),
          Map.entry("SFR", "CHF"));

  /** Signs of several currencies. The first is meant unless the row or a setting names another. */
  private static final Map<String, List<String>> SHARED_SIGNS =
      Map.of(
          "$",
              List.of(
                  "USD", "CAD", "AUD", "NZD", "SGD", "HKD", "TWD", "MXN", "ARS", "CLP", "COP",
                  "BRL"),
          "¥", List.of("JPY", "CNY"),
          "KR", List.of(Money.NO_CURRENCY, "SEK", "NOK", "DKK", "ISK"),
          "FR", List.of(Money.NO_CURRENCY, "CHF", "XOF", "XAF", "XPF"));

  private static final Set<String> KNOWN =
      Currency.getAvailableCurrencies().stream()
          .map(Currency::getCurrencyCode)
          .collect(Collectors.toSet());

  private Currencies() {}

  /** The code for the text of a currency cell or setting, or null if it names no currency. */
  static @Nullable String code(String text) {
    String mark = mark(text);
    if (mark != null) {
      return resolve(mark, Money.NO_CURRENCY);
    }
    String upper = text.strip().toUpperCase(Locale.ROOT);
    return upper.length() == 3 && upper.chars().allMatch(c -> c >= 'A' && c <= 'Z') ? upper : null;
  }

  /** A known code or a shared sign, or null if the text is neither. */
  static @Nullable String mark(String text) {
    String upper = text.strip().toUpperCase(Locale.ROOT);
    if (upper.endsWith(".")) {
      upper = upper.substring(0, upper.length() - 1);
    }
    return KNOWN.contains(upper) || SHARED_SIGNS.containsKey(upper) ? upper : SIGNS.get(upper);
  }

  /** The code that a mark stands for: {@code likely} if it can. */
  static String resolve(String mark, String likely) {
    List<String> codes = SHARED_SIGNS.get(mark);
    if (codes == null) {
      return mark;
    }
    return codes.indexOf(likely) > 0 ? likely : codes.get(0);
  }
}
