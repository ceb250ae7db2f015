package invoiceaggregator.input;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** The positions of the rows that may be no payment, though they are not surely totals. */
final class Doubts {
  /** Figures, such as an average, below the last total. */
  final BitSet belowTotal = new BitSet();

  final BitSet likeTotal = new BitSet();
  final BitSet uncheckedTotal = new BitSet();

  /** Why the row is rejected, if it is one of them. */
  @Nullable String reason(int position) {
    if (belowTotal.get(position)) {
      return "the row stands below the total and has no number or date; if it is a payment, give it one";
    }
    if (likeTotal.get(position)) {
      return "the row equals the sum of those above it and has no number or date; if it is a payment, give it one, or else label it Total";
    }
    return uncheckedTotal.get(position)
        ? "the row may be a total, which cannot be checked while an amount above it is unreadable"
        : null;
  }
}
