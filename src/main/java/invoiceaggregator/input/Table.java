package invoiceaggregator.input;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that can be read again and again: a text file, a sheet, or the records of a document. */
interface Table {
  Place place();

  String format();

  Rows open(Pass pass) throws IOException;

  /** The column names, or null if a row holds them. */
  default @Nullable List<String> names() {
    return null;
  }

  /** The settings that apply to this table. */
  default InputSettings settings(InputSettings given) {
    return given;
  }

  /** The currency that the document names for all of its entries. */
  default @Nullable String currency() {
    return null;
  }

  /** The character set, where {@code input.charset} could change it. */
  default @Nullable Charset charset() {
    return null;
  }

  /** The format for people, with what was found out about it. */
  default String description() {
    return format();
  }
}
