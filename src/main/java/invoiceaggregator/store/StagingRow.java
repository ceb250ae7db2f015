package invoiceaggregator.store;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row of a staging table, without its status.
 *
 * @param columns shared by the rows of one poll; the key's is the last
 * @param values text, numbers, bytes or null
 * @param keyText empty if the row has no key
 * @param digest of the names and values
 */
public record StagingRow(
    List<String> columns, List<@Nullable Object> values, String keyText, long digest) {
  public @Nullable Object key() {
    return values.get(values.size() - 1);
  }
}
