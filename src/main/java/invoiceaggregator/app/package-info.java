/** Settings and wiring. */
@NullMarked
package invoiceaggregator.app;

import org.jspecify.annotations.NullMarked;
