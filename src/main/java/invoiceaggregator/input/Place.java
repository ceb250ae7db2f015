package invoiceaggregator.input;

import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A batch, or a sheet or archive member in it, as messages name it.
 *
 * @param part null for the batch itself
 */
record Place(String batch, @Nullable String part) {
  Place inside(String name) {
    String shown = Cells.shorten(Cells.clean(name), 200);
    return new Place(batch, part == null ? shown : part + "/" + shown);
  }

  /** Says something of a line, or of the whole place if the line is not positive. */
  String say(long line, String text) {
    return batch
        + (part == null ? "" : " (" + part + ")")
        + (line > 0 ? ", line " + line : "")
        + ": "
        + text;
  }

  BadBatchException bad(String cause) {
    return bad(0, cause);
  }

  BadBatchException bad(long line, String cause) {
    return new BadBatchException(say(line, cause));
  }

  BadBatchException pastLimit(long line, long limit, String what) {
    return bad(line, String.format(Locale.ROOT, "past the limit of %,d %s.", limit, what));
  }

  BadBatchException damaged(long line, String format, @Nullable String detail) {
    String firstLine = Objects.toString(detail, "").lines().findFirst().orElse("it ends early");
    return bad(
        line,
        "the "
            + format
            + " is damaged or cut off ("
            + Cells.shorten(Cells.clean(firstLine), 200)
            + "). Export or send it again.");
  }

  BadBatchException rowTooLong(long line) {
    return pastLimit(line, Limits.ROW_CHARACTERS, "characters in a row");
  }
}
