package invoiceaggregator.testing;

import java.math.BigDecimal;

/** A number of entries and their total. 12.3 and 12.30 are the same total. */
public record Sum(long count, BigDecimal total) {
  public Sum {
    total = total.stripTrailingZeros();
    total = total.setScale(Math.max(2, total.scale()));
  }

  public Sum plus(Sum other) {
    return new Sum(count + other.count, total.add(other.total));
  }
}
