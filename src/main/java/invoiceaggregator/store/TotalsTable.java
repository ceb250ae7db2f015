package invoiceaggregator.store;

import com.zaxxer.hikari.HikariDataSource;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.Money;
import invoiceaggregator.model.Times;
import invoiceaggregator.model.Totals.Sum;
import invoiceaggregator.store.UserDatabase.Brand;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The database sink's table, which has a row for each aggregate and currency. */
public final class TotalsTable implements AutoCloseable {
  private static final String CREATE =
      "CREATE TABLE %s (aggregate_id VARCHAR(36) NOT NULL, currency VARCHAR(3) NOT NULL,"
          + " company_id VARCHAR(500), sequence BIGINT NOT NULL, total %s NOT NULL,"
          + " entry_count BIGINT NOT NULL, completed_at %s NOT NULL, correlation_key %s NOT NULL,"
          + " PRIMARY KEY (aggregate_id, currency))%s";
  private static final int EXACT_IN_A_DOUBLE = 15;
  private static final int EXACT_IN_A_FLOAT = 6;

  /** The type of the column {@code total}. A precision of zero is no limit. */
  private record MoneyColumn(String type, int precision, int scale) {}

  private final Brand brand;
  private final String name;
  private final HikariDataSource pool = new HikariDataSource();

  /** The name has been checked, and goes into SQL as it is. */
  public TotalsTable(UserDatabase database, String name) {
    this.brand = database.brand;
    this.name = name;
    pool.setPoolName("database-sink");
    pool.setDataSource(database);
    pool.setMaximumPoolSize(writers());
    pool.setMinimumIdle(0);
    pool.setConnectionTimeout(5000);
  }

  public DataSource dataSource() {
    return pool;
  }

  /** How many deliveries can be made at a time. */
  public int writers() {
    return brand == Brand.SQLITE ? 1 : 4;
  }

  /**
   * The values of the aggregate's rows by column. Creates the table if it is missing.
   *
   * @throws SQLDataException if the database would round a total
   */
  public List<Map<String, @Nullable Object>> rowsOf(Group aggregate) throws SQLException {
    MoneyColumn column = prepare();
    String completedAt = Times.text(aggregate.completedAt);
    List<Map<String, @Nullable Object>> rows = new ArrayList<>();
    for (Map.Entry<String, Sum> sum : aggregate.totals.byCurrency().entrySet()) {
      BigDecimal total = Money.scaled(sum.getValue().amount(), sum.getKey());
      if (!holds(column, total.stripTrailingZeros())) {
        throw new SQLDataException(
            "The column total of %s, a %s, cannot hold %s exactly. Widen it, then `retry`"
                .formatted(name, column.type, total.toPlainString()));
      }
      Map<String, @Nullable Object> row = new HashMap<>();
      row.put("aggregate_id", aggregate.aggregateId());
      row.put("currency", sum.getKey());
      row.put("company_id", aggregate.companyId);
      row.put("sequence", aggregate.sequence);
      row.put("total", brand == Brand.SQLITE ? total.toPlainString() : total);
      row.put("entry_count", sum.getValue().count());
      row.put(
          "completed_at",
          brand == Brand.SQLITE || brand == Brand.POSTGRES
              ? completedAt
              : LocalDateTime.ofInstant(Instant.parse(completedAt), ZoneOffset.UTC));
      row.put("correlation_key", aggregate.key);
      rows.add(row);
    }
    return rows;
  }

  /** Every database rounds to a column's type without a word. */
  private boolean holds(MoneyColumn column, BigDecimal total) {
    if (column.type.matches(".*(CHAR|TEXT).*")) {
      return true;
    }
    if (brand == Brand.SQLITE || column.type.matches("DOUBLE.*|FLOAT8")) {
      return total.precision() <= EXACT_IN_A_DOUBLE;
    }
    if (column.type.matches("FLOAT.*|REAL")) {
      return total.precision() <= EXACT_IN_A_FLOAT;
    }
    int scale = column.type.equals("MONEY") ? 2 : column.scale;
    return column.precision == 0
        || (total.scale() <= scale
            && total.precision() - total.scale() <= column.precision - scale);
  }

  /** Asked each time, since the table may be altered or dropped at any time. */
  private MoneyColumn prepare() throws SQLException {
    try (Connection connection = pool.getConnection();
        Statement statement = connection.createStatement()) {
      try {
        return moneyColumn(statement);
      } catch (SQLException missing) {
        return create(statement);
      }
    }
  }

  private synchronized MoneyColumn create(Statement statement) throws SQLException {
    try {
      statement.execute(
          switch (brand) {
            case POSTGRES -> CREATE.formatted(name, "NUMERIC", "TIMESTAMPTZ", "TEXT", "");
            case MARIADB ->
                CREATE.formatted(
                    name,
                    "DECIMAL(65, 20)",
                    "DATETIME",
                    "TEXT",
                    " CHARACTER SET utf8mb4 COLLATE utf8mb4_bin");
            // SQLite's numbers are floating point.
            case SQLITE -> CREATE.formatted(name, "TEXT", "TEXT", "TEXT", "");
            case OTHER ->
                CREATE.formatted(name, "DECIMAL(31, 8)", "TIMESTAMP", "VARCHAR(4000)", "");
          });
    } catch (SQLException notCreated) {
      try {
        // Another delivery or node may have been first.
        return moneyColumn(statement);
      } catch (SQLException unreadable) {
        throw new SQLException(
            "%s cannot be read (%s) or created (%s)"
                .formatted(name, unreadable.getMessage(), notCreated.getMessage()));
      }
    }
    return moneyColumn(statement);
  }

  private MoneyColumn moneyColumn(Statement statement) throws SQLException {
    try (ResultSet none = statement.executeQuery("SELECT total FROM " + name + " WHERE 1 = 0")) {
      ResultSetMetaData column = none.getMetaData();
      return new MoneyColumn(
          column.getColumnTypeName(1).toUpperCase(Locale.ROOT),
          column.getPrecision(1),
          column.getScale(1));
    }
  }

  @Override
  public void close() {
    pool.close();
  }
}
