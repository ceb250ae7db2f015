/** Background work: loops, leases, and attempts that are retried. */
@NullMarked
package invoiceaggregator.work;

import org.jspecify.annotations.NullMarked;
