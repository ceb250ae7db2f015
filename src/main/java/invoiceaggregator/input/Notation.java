package invoiceaggregator.input;

import org.jspecify.annotations.Nullable;

/**
 * How a table writes its values, as decided from all of its rows.
 *
 * @param separator null if no amount depends on it, or nothing tells
 * @param narrowest the least {@link Row#width} among the finished rows
 * @param signed whether any amount is negative, which shows that credits carry their sign
 */
record Notation(
    Amount.@Nullable Separator separator, Dates.Order order, int narrowest, boolean signed) {}
