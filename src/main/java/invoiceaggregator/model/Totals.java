package invoiceaggregator.model;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A count of entries and their money, kept apart by currency. */
public final class Totals {
  /** The entries in one currency. */
  public record Sum(long count, BigDecimal amount) {
    Sum plus(Sum other) {
      return new Sum(count + other.count, amount.add(other.amount));
    }
  }

  private final SortedMap<String, Sum> sums = new TreeMap<>();

  /** Adds entries, or removes them if the count is negative. */
  public void add(String currency, long count, BigDecimal amount) {
    Sum sum = sums.merge(currency, new Sum(count, amount), Sum::plus);
    if (sum.count == 0 && sum.amount.signum() == 0) {
      sums.remove(currency);
    }
  }

  public void add(Entry entry) {
    add(entry.currency(), 1, entry.amount() == null ? BigDecimal.ZERO : entry.amount());
  }

  public void add(Totals other) {
    other.sums.forEach((currency, sum) -> add(currency, sum.count, sum.amount));
  }

  public void subtract(Totals other) {
    other.sums.forEach((currency, sum) -> add(currency, -sum.count, sum.amount.negate()));
  }

  public long count() {
    long count = 0;
    for (Sum sum : sums.values()) {
      count += sum.count;
    }
    return count;
  }

  public SortedMap<String, Sum> byCurrency() {
    return Collections.unmodifiableSortedMap(sums);
  }

  /** The money as documents show it: decimal text by currency. */
  public Map<String, String> money() {
    Map<String, String> money = new TreeMap<>();
    sums.forEach((currency, sum) -> money.put(currency, Money.text(sum.amount, currency)));
    return money;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Totals that && encode().equals(that.encode());
  }

  @Override
  public int hashCode() {
    return encode().hashCode();
  }

  /** The stored form, such as {@code EUR 2 12.30 USD 1 5.00}. */
  public String encode() {
    StringJoiner text = new StringJoiner(" ");
    sums.forEach(
        (currency, sum) ->
            text.add(currency).add(Long.toString(sum.count)).add(Money.text(sum.amount, currency)));
    return text.toString();
  }

  public static Totals decode(String text) {
    Totals totals = new Totals();
    String[] words = text.split(" ", -1);
    for (int i = 0; i + 2 < words.length; i += 3) {
      totals.add(words[i], Long.parseLong(words[i + 1]), new BigDecimal(words[i + 2]));
    }
    return totals;
  }

  /** For people, such as {@code EUR 12.30, USD 5.00}. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ");
    money().forEach((currency, amount) -> text.add(currency + " " + amount));
    return text.toString();
  }
}
