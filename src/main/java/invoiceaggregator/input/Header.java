package invoiceaggregator.input;

import org.jspecify.annotations.Nullable;

/**
 * A table's columns, with what the rows above them say about all entries.
 *
 * @param width the header's {@link Row#width}
 * @param currency for entries that name none
 */
record Header(Columns columns, int width, @Nullable String currency, Dates dates) {}
