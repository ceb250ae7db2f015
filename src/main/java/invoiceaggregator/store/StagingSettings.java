package invoiceaggregator.store;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A staging table. The names have been checked, and go into SQL as they are.
 *
 * @param table the table or view that is read
 * @param updateTable the table that is marked, if it is another
 * @param newValue null if new rows have no status
 * @param delete whether rows are deleted, and not given the done value
 * @param lockTimeout how long a silent node may keep rows locked
 */
public record StagingSettings(
    String table,
    @Nullable String updateTable,
    String keyColumn,
    String statusColumn,
    @Nullable String newValue,
    String doneValue,
    String errorValue,
    boolean delete,
    Duration lockTimeout) {

  String markedTable() {
    return updateTable == null ? table : updateTable;
  }

  /** A name as a result set spells it. */
  public static String unquoted(String name) {
    return name.replaceAll("[\"`\\[\\]]", "");
  }
}
