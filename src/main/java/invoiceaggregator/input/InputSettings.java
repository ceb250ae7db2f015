package invoiceaggregator.input;

import invoiceaggregator.model.Money;
import invoiceaggregator.model.SettingException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How batches are read: the non-blank {@code invoices.input.*} settings without that prefix, and
 * {@code aliases}, the path of the {@code company.aliases} file.
 */
public record InputSettings(Map<String, String> values) {
  /** As the name of an optional column: do not look for one. */
  static final String NO_COLUMN = "none";

  /** Throws {@link SettingException} for a wrong value. */
  public InputSettings {
    values = Map.copyOf(values);
    values.forEach(InputSettings::validate);
  }

  private static void validate(String key, String value) {
    String expected =
        switch (key) {
          case "currency" ->
              Currencies.code(value) == null ? "a three-letter code such as EUR" : null;
          case "scope" ->
              value.length() > Limits.KEY_CHARACTERS
                  ? "at most " + Limits.KEY_CHARACTERS + " characters"
                  : null;
          case "charset" ->
              charset(value) == null ? "a character set such as UTF-8 or windows-1252" : null;
          case "delimiter" ->
              delimiter(value) == null ? "one character, or comma, semicolon, tab or bar" : null;
          case "decimal-separator" -> decimalSeparator(value) == null ? "point or comma" : null;
          case "date-format" ->
              Dates.formatter(value) == null
                  ? "a pattern with day, month and year, such as dd/MM/yyyy"
                  : null;
          case "on-bad-entry" ->
              value.equals("reject-entry") || value.equals("reject-batch")
                  ? null
                  : "reject-entry or reject-batch";
          case "aliases" -> {
            Aliases.of(value);
            yield null;
          }
          default -> null;
        };
    if (expected != null) {
      throw new SettingException(
          "invoices.input."
              + key
              + " is "
              + Cells.quote(value)
              + ", but must be "
              + expected
              + ".");
    }
  }

  @Nullable String column(Field field) {
    return values.get(field.key);
  }

  /** For a format whose columns the user does not choose. Only the scope can be one of them. */
  InputSettings forFixedColumns(List<String> columns) {
    Map<String, String> kept = new HashMap<>(values);
    kept.entrySet()
        .removeIf(
            setting ->
                setting.getKey().startsWith("columns.")
                    && !(setting.getKey().equals(Field.SCOPE.key)
                        && columns.contains(setting.getValue())));
    kept.remove("date-format");
    return kept.size() == values.size() ? this : new InputSettings(kept);
  }

  String currency() {
    return Objects.requireNonNull(
        Currencies.code(values.getOrDefault("currency", Money.NO_CURRENCY)));
  }

  @Nullable String scope() {
    String scope = Cells.composed(Cells.clean(values.getOrDefault("scope", "")));
    return scope.isEmpty() ? null : scope;
  }

  @Nullable String dateFormat() {
    return values.get("date-format");
  }

  Map<String, String> aliases() {
    String path = values.get("aliases");
    return path == null ? Map.of() : Aliases.of(path);
  }

  @Nullable Charset charset() {
    String name = values.get("charset");
    return name == null ? null : charset(name);
  }

  /** What a request's Content-Type said. Unlike the setting, it is meant for any text format. */
  @Nullable Charset declaredCharset() {
    String name = values.get("declared-charset");
    return name == null ? null : charset(name);
  }

  private static @Nullable Charset charset(String name) {
    try {
      return Charset.forName(name.strip());
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  @Nullable String delimiter() {
    return delimiter(values.getOrDefault("delimiter", ""));
  }

  private static @Nullable String delimiter(String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "comma" -> ",";
      case "semicolon" -> ";";
      case "tab", "\\t" -> "\t";
      case "bar", "pipe" -> "|";
      case "\"", "\r", "\n" -> null;
      default -> value.length() == 1 ? value : null;
    };
  }

  Amount.@Nullable Separator decimalSeparator() {
    return decimalSeparator(values.getOrDefault("decimal-separator", ""));
  }

  private static Amount.@Nullable Separator decimalSeparator(String value) {
    return switch (value.toLowerCase(Locale.ROOT)) {
      case ".", "point", "dot" -> Amount.Separator.POINT;
      case ",", "comma" -> Amount.Separator.COMMA;
      default -> null;
    };
  }
}
