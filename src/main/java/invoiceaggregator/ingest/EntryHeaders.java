package invoiceaggregator.ingest;

import invoiceaggregator.model.Attributes;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Json;
import invoiceaggregator.work.RouteCall;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An entry's fields, attributes and result as the headers that routes see. */
public final class EntryHeaders {
  private static final List<String> FIELDS =
      List.of(
          "companyId",
          "invoiceId",
          "amount",
          "currency",
          "invoiceDate",
          "scope",
          "batch",
          "line",
          "entryId");
  private static final Map<String, String> SPELLINGS =
      FIELDS.stream()
          .collect(Collectors.toMap(name -> name.toLowerCase(Locale.ROOT), name -> name));

  private EntryHeaders() {}

  /** The name as a field spells it, since headers and {@code correlation} ignore case. */
  public static String spelling(String name) {
    return SPELLINGS.getOrDefault(name.toLowerCase(Locale.ROOT), name);
  }

  static @Nullable Object one(EntryRecord record, String name) {
    String spelled = spelling(name);
    Object value = record.field(spelled);
    if (value != null) {
      return value;
    }
    // A column of one of these names goes first: `line` is often an invoice's line number.
    return switch (spelled) {
      case "batch" -> record.batchName;
      case "line" -> record.entry.line();
      case "entryId" -> record.id == 0 ? null : Ids.entry(record.id);
      default -> null;
    };
  }

  public static Map<String, Object> of(EntryRecord record) {
    Map<String, Object> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    Attributes attributes = record.entry.attributes();
    attributes.toMap().forEach(headers::putIfAbsent);
    headers.keySet().removeIf(name -> !RouteCall.mayBeHeader(name));
    if (record.result != null) {
      Json.fields(record.result).forEach((name, value) -> headers.put("result." + name, value));
    }
    for (String field : FIELDS) {
      Object value = one(record, field);
      if (value != null) {
        headers.put(field, value);
      }
    }
    return headers;
  }
}
