/** All SQL, a class for each job. A Tx hands them out. */
@NullMarked
package invoiceaggregator.store;

import org.jspecify.annotations.NullMarked;
