<<<<<<< HEAD
/** What the commands and the console do, written once for both. */
=======
/** What operators can ask and do, written once for the commands, the REST API and the page. */
>>>>>>> b55358e (Add status, flush, pause, resume, demo and call-backs)
@NullMarked
package invoiceaggregator.operations;

import org.jspecify.annotations.NullMarked;
