/** Turns bytes into entries. No Camel, no SQL. */
@NullMarked
package invoiceaggregator.input;

import org.jspecify.annotations.NullMarked;
