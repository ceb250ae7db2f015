/** All SQL: a class for each job, each working on a transaction. */
@NullMarked
package invoiceaggregator.store;

import org.jspecify.annotations.NullMarked;
