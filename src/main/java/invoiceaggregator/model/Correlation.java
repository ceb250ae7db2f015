package invoiceaggregator.model;

import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the correlation keys of one slice. The scope is always a part. */
public final class Correlation {
  private final List<String> parts;
  private final Map<List<String>, String> made = new HashMap<>();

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
    values.add(record.entry.scope() == null ? "" : record.entry.scope());
    String key = made.get(values);
    if (key == null) {
      key = render(record, parts, values);
      made.put(values, key);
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
    Map<String, String> key = new LinkedHashMap<>();
    if (record.entry.scope() != null) {
      key.put("scope", record.entry.scope());
    }
    for (int i = 0; i < names.size(); i++) {
      key.put(names.get(i), Normalizer.normalize(values.get(i).strip(), Normalizer.Form.NFC));
    }
    return Json.compact(key);
  }
}
