package invoiceaggregator.store;

import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of a staging table, without its status.
 *
 * @param columns shared by the rows of one poll; the key's is the last
 * @param values text, numbers, bytes or null
 * @param digest of the names and values
 */
public record StagingRow(List<String> columns, List<@Nullable Object> values, long digest) {
  public @Nullable Object key() {
    return values.get(values.size() - 1);
  }

  /** Empty if the row has no key. */
  public String keyText() {
    return text(key());
  }

  static String text(@Nullable Object value) {
    return value instanceof byte[] bytes
        ? HexFormat.of().formatHex(bytes)
        : value == null ? "" : value.toString();
  }
}
