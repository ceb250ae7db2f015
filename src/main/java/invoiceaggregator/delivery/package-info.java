/** The outbox relay and the sinks. */
@NullMarked
package invoiceaggregator.delivery;

import org.jspecify.annotations.NullMarked;
