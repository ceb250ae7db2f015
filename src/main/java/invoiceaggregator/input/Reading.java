package invoiceaggregator.input;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.OnConflict;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The settings that one batch is read with. They are stored with it, so that a resume reads the
 * same entries.
 *
 * @param values the {@code input.*} and {@code entry.*} settings, the path of the aliases as {@code
 *     input.aliases}, and as {@code header.NAME} whatever else {@code entry.id} may use
 */
public record Reading(Map<String, String> values) {
  public InputSettings input() {
    Map<String, String> input = below("input.");
    if (input.remove("route") != null) {
      // The character set is checked, though only the route uses it.
      var unused = new InputSettings(input);
      // The route names the fields, and hands them over as UTF-8.
      input.keySet().removeIf(key -> key.startsWith("columns.") || key.endsWith("charset"));
    }
    return new InputSettings(input);
  }

  /** The route that reads a line format of the user's own, if any. */
  public @Nullable String route() {
    return values.get("input.route");
  }

  public Map<String, String> headers() {
    return below(Batch.HEADER_PREFIX);
  }

  public @Nullable String entryId() {
    return values.get("entry.id");
  }

  /** Whether {@code entry.id} names this header. */
  public boolean idUses(String header) {
    String id = entryId();
    return id != null
        && Pattern.compile(
                "header(s?[.:]|s?\\[|As\\()['\"]?" + Pattern.quote(header) + "(?![\\w-])",
                Pattern.CASE_INSENSITIVE)
            .matcher(id)
            .find();
  }

  public OnConflict onConflict() {
    return OnConflict.valueOf(
        values.getOrDefault("entry.on-conflict", "hold").toUpperCase(Locale.ROOT));
  }

  /**
   * Rejects a batch that must be all or nothing and has a bad row.
   *
   * @throws BadBatchException naming the first bad rows
   */
  public void requireWhole(Survey survey) throws IOException {
    if ("reject-batch".equals(values.get("input.on-bad-entry"))) {
      survey.requireAllReadable("invoices.input.on-bad-entry is reject-batch");
    } else if (entryId() == null && survey.hasAnonymousEntries()) {
      survey.requireAllReadable(
          "some rows have neither number nor date, so they would count again in a corrected copy");
    }
  }

  private Map<String, String> below(String prefix) {
    Map<String, String> below = new TreeMap<>();
    values.forEach(
        (key, value) -> {
          if (key.startsWith(prefix)) {
            below.put(key.substring(prefix.length()), value);
          }
        });
    return below;
  }
}
