package invoiceaggregator.model;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An entry's other columns. The entries of a table share one list of names, which keeps a slice
 * small. An empty value is a missing one.
 */
public final class Attributes {
  public static final Attributes NONE = new Attributes(List.of(), new String[0]);

  private final List<String> names;
  private final String[] values;

  /** Takes over {@code values}, which has one element for each of the distinct names. */
  public Attributes(List<String> names, String[] values) {
    this.names = names;
    this.values = values;
  }

  public static Attributes of(Map<String, String> values) {
    return new Attributes(List.copyOf(values.keySet()), values.values().toArray(String[]::new));
  }

  public int size() {
    return values.length;
  }

  public String name(int index) {
    return names.get(index);
  }

  public String value(int index) {
    return values[index];
  }

  /** Looks a name up as Camel looks up a header: ignoring case. */
  public @Nullable String get(String name) {
    for (int i = 0; i < values.length; i++) {
      if (!values[i].isEmpty() && names.get(i).equalsIgnoreCase(name)) {
        return values[i];
      }
    }
    return null;
  }

  public Map<String, String> toMap() {
    Map<String, String> map = new LinkedHashMap<>();
    for (int i = 0; i < values.length; i++) {
      if (!values[i].isEmpty()) {
        map.put(names.get(i), values[i]);
      }
    }
    return map;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Attributes that
        && (names.equals(that.names)
            ? Arrays.equals(values, that.values)
            : toMap().equals(that.toMap()));
  }

  @Override
  public int hashCode() {
    int hash = 0;
    for (int i = 0; i < values.length; i++) {
      hash += values[i].isEmpty() ? 0 : names.get(i).hashCode() ^ values[i].hashCode();
    }
    return hash;
  }

  @Override
  public String toString() {
    return toMap().toString();
  }
}
