package invoiceaggregator.store;

import com.zaxxer.hikari.HikariConfig;
import invoiceaggregator.model.Json;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** SQLite has one writer at a time, so it needs no locks. Sets are passed as JSON. */
record SqliteDialect(Path file) implements Dialect {
  private static final Map<String, String> MACROS =
      Map.of(
          "{list}",
          "json_each(?) k",
          "{in}",
          "IN (SELECT value FROM json_each(?))",
          "{each}",
          "",
          "{lock}",
          "",
          "{skip}",
          "");

  @Override
  public void configure(HikariConfig pool, boolean forWriting, @Nullable String nodeId) {
    pool.setDriverClassName("org.sqlite.JDBC");
    pool.setMaximumPoolSize(forWriting ? 1 : 12);
    pool.addDataSourceProperty("busy_timeout", "30000");
    pool.addDataSourceProperty("synchronous", "FULL");
    pool.addDataSourceProperty("jdbc.get_generated_keys", "false");
    pool.addDataSourceProperty("temp_store", "MEMORY");
    // An aggregate's runs are scattered, and each would otherwise cost the copy of a page.
    pool.addDataSourceProperty("mmap_size", "2147418112");
    if (forWriting) {
      pool.addDataSourceProperty("transaction_mode", "IMMEDIATE");
      pool.addDataSourceProperty("page_size", "8192");
      pool.addDataSourceProperty("cache_size", "-131072");
      pool.addDataSourceProperty("journal_size_limit", "67108864");
      // After the page size, which cannot change once there is a write-ahead log.
      pool.setConnectionInitSql("PRAGMA journal_mode = WAL");
    }
  }

  @Override
  public Map<String, String> schemaWords() {
    return Map.of(
        "key",
        "INTEGER PRIMARY KEY",
        "serial_key",
        "INTEGER PRIMARY KEY",
        "bytes",
        "BLOB",
        "index_only",
        "WITHOUT ROWID",
        // Every index ends with the row's id already.
        "and_id",
        "",
        "tuning",
        "");
  }

  @Override
  public Map<String, String> macros() {
    return MACROS;
  }

  @Override
  public void bindSet(PreparedStatement statement, int index, Object set) throws SQLException {
    if (set instanceof long[] numbers) {
      statement.setString(index, Arrays.toString(numbers));
    } else {
      StringBuilder json = new StringBuilder("[");
      for (String text : (String[]) set) {
        Json.quote(text, json.append(json.length() == 1 ? "" : ","));
      }
      statement.setString(index, json.append(']').toString());
    }
  }

  @Override
  public long now(Tx tx) {
    return System.currentTimeMillis();
  }

  @Override
  public void snapshot(Tx tx) {}

  @Override
  public void lockCompanies(Tx tx, long[] sortedIds, Map<Long, String> names) {
    tx.batch(
        "INSERT INTO company (id, name) VALUES (?, ?)",
        tx.list(
            "SELECT k.value FROM {list} WHERE NOT EXISTS (SELECT 1 FROM company c WHERE c.id = k.value)",
            row -> row.getLong(1),
            (Object) sortedIds),
        id -> new Object[] {id, names.get(id)});
  }

  @Override
  public void lock(Tx tx, long... keys) {}

  @Override
  public boolean tryLock(Tx tx, long key) {
    return true;
  }

  @Override
  public void disconnect(Tx tx, String nodeId) {}
}
