/** When a group is sealed. */
@NullMarked
package invoiceaggregator.completion;

import org.jspecify.annotations.NullMarked;
