/** Records and rules. No Camel, no SQL. */
@NullMarked
package invoiceaggregator.model;

import org.jspecify.annotations.NullMarked;
