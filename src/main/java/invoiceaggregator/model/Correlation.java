package invoiceaggregator.model;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes correlation keys, for one thread at a time. The scope is always a part. */
public final class Correlation {
  private static final int MOST_REMEMBERED_CHARACTERS = 2 << 20;

  private final List<String> parts;
  private int remembered;
  private final Map<Object, String> made = new HashMap<>();

  public Correlation(List<String> parts) {
    this.parts = parts;
  }

  /** The key, or null if the entry lacks a part and {@code blanksAllowed} is not set. */
  public @Nullable String key(EntryRecord record, boolean blanksAllowed) {
    List<String> values = new ArrayList<>(parts.size() + 1);
    for (String part : parts) {
      String value = value(record, part);
      if (value.isEmpty() && !blanksAllowed) {
        return null;
      }
      values.add(value);
    }
    if (record.entry.scope() != null) {
      values.add(record.entry.scope());
    }
    Object same = values.size() == 1 ? values.get(0) : values;
    String key = made.get(same);
    if (key == null) {
      key = render(record, parts, values);
      remembered += key.length();
      if (remembered > MOST_REMEMBERED_CHARACTERS) {
        made.clear();
        remembered = 0;
      }
      made.put(same, key);
    }
    return key;
  }

  /** The key for what a route's own correlation expression gave. */
  public static String edited(EntryRecord record, String value) {
    String name = value.equals(record.entry.companyId()) ? "companyId" : "key";
    return render(record, List.of(name), List.of(value));
  }

  public List<String> missingParts(EntryRecord record) {
    return parts.stream().filter(part -> value(record, part).isEmpty()).toList();
  }

  private static String value(EntryRecord record, String part) {
    Object value = record.field(part);
    return value == null ? "" : value.toString();
  }

  private static String render(EntryRecord record, List<String> names, List<String> values) {
    StringBuilder key = new StringBuilder("{");
    if (record.entry.scope() != null && !names.contains("scope")) {
      Json.quote(record.entry.scope(), key.append("\"scope\":")).append(',');
    }
    for (int i = 0; i < names.size(); i++) {
      Json.quote(names.get(i), key).append(':');
      Json.quote(Normalizer.normalize(values.get(i).strip(), Normalizer.Form.NFC), key);
      key.append(i + 1 < names.size() ? ',' : '}');
    }
    return key.toString();
  }
}
