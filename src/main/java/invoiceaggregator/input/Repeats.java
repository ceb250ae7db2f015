package invoiceaggregator.input;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets entries share one copy of a small value that keeps coming back, such as an expense type.
 * Unlike a {@link Memo}, it costs next to nothing for a column whose values all differ.
 */
final class Repeats<T> {
  private static final int SLOTS = 1024;

  private final List<@Nullable T> recent = new ArrayList<>(Collections.nCopies(SLOTS, null));

  T shared(T value) {
    int slot = value.hashCode() & (SLOTS - 1);
    T known = recent.get(slot);
    if (value.equals(known)) {
      return known;
    }
    recent.set(slot, value);
    return value;
  }
}
