package invoiceaggregator.model;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.List;

/** Makes correlation keys. The scope is always a part. */
public final class Correlation {
  private final List<String> parts;

  public Correlation(List<String> parts) {
    this.parts = parts;
  }

  /** Something that is equal only for entries with the same key, and far cheaper to make. */
  public Object likeness(EntryRecord record) {
    String scope = record.entry.scope();
    return parts.size() == 1 && scope == null
        ? value(record, parts.get(0))
        : Arrays.asList(scope, values(record));
  }

  /** The key, with a blank for each part that is missing. */
  public String key(EntryRecord record) {
    return render(record, parts, values(record));
  }

  private List<String> values(EntryRecord record) {
    return parts.stream().map(part -> value(record, part)).toList();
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
