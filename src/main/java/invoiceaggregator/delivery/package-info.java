/** The sinks, and the documents that they get. */
@NullMarked
package invoiceaggregator.delivery;

import org.jspecify.annotations.NullMarked;
