package invoiceaggregator.input;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** One reading of a table. Blank rows of a sheet or of delimited text are left out. */
interface Rows extends Closeable {
  @Nullable Row next() throws IOException;

  /** After the last row: a number above every row's position, which depends on no setting. */
  int span();
}
