/** The one HTTP port: its login, and the Hawtio console. */
@NullMarked
package invoiceaggregator.console;

import org.jspecify.annotations.NullMarked;
