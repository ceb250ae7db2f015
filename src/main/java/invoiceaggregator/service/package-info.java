/** Per-entry calls and call-backs. */
@NullMarked
package invoiceaggregator.service;

import org.jspecify.annotations.NullMarked;
