package invoiceaggregator.store;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A part of a long list.
 *
 * @param next null on the last page
 */
public record Page<T>(List<T> items, @Nullable Cursor next) {
  /** Cuts a page from what a query for at least one more than {@code limit} found. */
  static <T> Page<T> of(List<T> found, int limit, Function<T, Cursor> place) {
    return found.size() <= limit
        ? new Page<>(found, null)
        : new Page<>(found.subList(0, limit), place.apply(found.get(limit - 1)));
  }

  public <R> Page<R> map(Function<T, R> each) {
    return new Page<>(items.stream().map(each).toList(), next);
  }
}
