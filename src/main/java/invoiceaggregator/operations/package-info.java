/** What the commands and the console do, written once for both. */
@NullMarked
package invoiceaggregator.operations;

import org.jspecify.annotations.NullMarked;
