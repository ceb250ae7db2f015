/** The sources, the slice, and Camel's two repositories. */
@NullMarked
package invoiceaggregator.ingest;

import org.jspecify.annotations.NullMarked;
