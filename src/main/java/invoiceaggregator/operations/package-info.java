/** What operators can ask and do, written once for the commands, the REST API and the page. */
@NullMarked
package invoiceaggregator.operations;

import org.jspecify.annotations.NullMarked;
