package invoiceaggregator.model;

import java.util.Arrays;
import java.util.Locale;

/** The one visible state of an entry. */
public enum State {
  DUPLICATE,
  REJECTED,
  HELD,
  SKIPPED,
  WAITING,
  OPEN,
  AGGREGATED;

  private final String word = name().toLowerCase(Locale.ROOT);

  public static State of(String word) {
    for (State state : values()) {
      if (state.word.equalsIgnoreCase(word)) {
        return state;
      }
    }
    throw new SettingException(
        "'" + word + "' is not a state; use one of " + Arrays.toString(values()));
  }

  public boolean isCounted() {
    return this == OPEN || this == AGGREGATED;
  }

  @Override
  public String toString() {
    return word;
  }
}
