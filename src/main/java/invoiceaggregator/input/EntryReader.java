package invoiceaggregator.input;

import invoiceaggregator.model.Entry;
import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Streams a batch's entries, unreadable ones included, by rising ordinal. */
public interface EntryReader extends Closeable {
  /** The next entry, or null at the end. */
  @Nullable Entry next() throws IOException;
}
