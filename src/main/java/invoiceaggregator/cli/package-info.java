/** The commands: thin fronts on the service and the operations. */
@NullMarked
package invoiceaggregator.cli;

import org.jspecify.annotations.NullMarked;
