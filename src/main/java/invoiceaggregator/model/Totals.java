package invoiceaggregator.model;

import java.math.BigDecimal;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A count of entries and their money, kept apart by currency. */
public final class Totals {
  /** The entries in one currency. */
  public record Sum(long count, BigDecimal amount) {}

  /** A link of a chain that is sorted by currency. Nearly every chain has one link. */
  private static final class Link {
    String currency;
    long count;
    BigDecimal amount = BigDecimal.ZERO;
    @Nullable Link next;

    Link(String currency, @Nullable Link next) {
      this.currency = currency;
      this.next = next;
    }
  }

  private @Nullable Link first;

  /** Adds entries, or removes them if the count is negative. */
  public void add(String currency, long count, BigDecimal amount) {
    Link before = null;
    Link link = first;
    while (link != null
        && !link.currency.equals(currency)
        && link.currency.compareTo(currency) < 0) {
      before = link;
      link = link.next;
    }
    if (link == null || !link.currency.equals(currency)) {
      link = new Link(currency, link);
      follow(before, link);
    }
    // Taking the caller's string makes the next comparison one of identity.
    link.currency = currency;
    link.count += count;
    link.amount = link.amount.add(amount);
    if (link.count == 0 && link.amount.signum() == 0) {
      follow(before, link.next);
    }
  }

  private void follow(@Nullable Link before, @Nullable Link link) {
    if (before == null) {
      first = link;
    } else {
      before.next = link;
    }
  }

  public void add(Entry entry) {
    add(entry.currency(), 1, entry.amount() == null ? BigDecimal.ZERO : entry.amount());
  }

  public void add(Totals other) {
    for (Link link = other.first; link != null; link = link.next) {
      add(link.currency, link.count, link.amount);
    }
  }

  public void subtract(Totals other) {
    for (Link link = other.first; link != null; link = link.next) {
      add(link.currency, -link.count, link.amount.negate());
    }
  }

  public long count() {
    long count = 0;
    for (Link link = first; link != null; link = link.next) {
      count += link.count;
    }
    return count;
  }

  public SortedMap<String, Sum> byCurrency() {
    SortedMap<String, Sum> sums = new TreeMap<>();
    for (Link link = first; link != null; link = link.next) {
      sums.put(link.currency, new Sum(link.count, link.amount));
    }
    return sums;
  }

  /** The money as documents show it: decimal text by currency. */
  public Map<String, String> money() {
    Map<String, String> money = new TreeMap<>();
    byCurrency().forEach((currency, sum) -> money.put(currency, Money.text(sum.amount, currency)));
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
    StringBuilder text = new StringBuilder(32);
    for (Link link = first; link != null; link = link.next) {
      text.append(text.isEmpty() ? "" : " ").append(link.currency).append(' ').append(link.count);
      text.append(' ').append(Money.text(link.amount, link.currency));
    }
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
