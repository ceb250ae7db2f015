package invoiceaggregator.store;

import invoiceaggregator.model.SettingException;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** Where a page ended: the sort key of its last item. */
public record Cursor(long time, long group, long id) {
  private static final int RADIX = 36;

  /** Before the first item of a list that starts with the newest. */
  static final Cursor NEWEST = new Cursor(Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE);

  static final Comparator<Cursor> NEWEST_FIRST =
      Comparator.comparingLong(Cursor::time)
          .thenComparingLong(Cursor::group)
          .thenComparingLong(Cursor::id)
          .reversed();

  public static @Nullable Cursor parse(@Nullable String text) {
    if (text == null) {
      return null;
    }
    try {
      long[] parts =
          Arrays.stream(text.split("\\.", -1))
              .mapToLong(part -> Long.parseLong(part, RADIX))
              .toArray();
      return new Cursor(parts[0], parts[1], parts[2]);
    } catch (NumberFormatException | ArrayIndexOutOfBoundsException e) {
      throw new SettingException("'after' must be the value that the previous page gave");
    }
  }

  @Override
  public String toString() {
    return Long.toString(time, RADIX)
        + "."
        + Long.toString(group, RADIX)
        + "."
        + Long.toString(id, RADIX);
  }
}
