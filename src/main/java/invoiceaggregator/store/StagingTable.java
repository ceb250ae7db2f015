package invoiceaggregator.store;

import invoiceaggregator.store.UserDatabase.Brand;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/**
 * The SQL of one poll after another: {@link #begin}, the route's query, {@link #mark}, {@link
 * #end}. With SKIP LOCKED the rows are locked throughout. Elsewhere a lock would stop every writer,
 * perhaps our own store, so only marking takes one, and it leaves out rows that have changed.
 */
public final class StagingTable implements AutoCloseable {
  private static final String LOCK = " FOR UPDATE SKIP LOCKED";
  private static final int ROWS_PER_FETCH = 500;

  /** SQL with its arguments. */
  private record Sql(String text, List<Object> arguments) {
    Sql plus(String more, List<?> values) {
      List<Object> all = new ArrayList<>(arguments);
      all.addAll(values);
      return new Sql(text + more, all);
    }

    Sql plus(Sql more) {
      return plus(more.text, more.arguments);
    }

    Sql plus(String more) {
      return new Sql(text + more, arguments);
    }

    static Sql of(String text) {
      return new Sql(text, List.of());
    }
  }

  private final StagingSettings settings;
  private final Brand brand;
  private final StagingConnection connection;
  private final String key;
  private final int keysPerStatement;
  private String select = "";
  private Sql selection = Sql.of("");
  private int limit;

  public StagingTable(UserDatabase database, StagingSettings settings) {
    this.settings = settings;
    this.brand = database.brand;
    this.connection = new StagingConnection(database, settings.lockTimeout());
    this.key = settings.keyColumn();
    // From 1,000 values on, MariaDB gives up its index ranges and Oracle refuses.
    this.keysPerStatement = brand == Brand.POSTGRES || brand == Brand.SQLITE ? 25_000 : 999;
  }

  public DataSource dataSource() {
    return connection;
  }

  public void open() throws SQLException {
    connection.open();
  }

  /** Whether rows are locked as they are read, which keeps nodes apart. Known once it is open. */
  public boolean locksRows() {
    return connection.skipsLocked();
  }

  /**
   * Whether marks may be made before their entries are stored: they lock nothing more, and surely
   * roll back. A MariaDB table may be of an engine that has no transactions.
   */
  public boolean canMarkEarly() {
    return brand == Brand.POSTGRES;
  }

  public boolean hasNewRows() throws SQLException {
    return !keys(newKeys(), 1).isEmpty();
  }

  /**
   * Chooses the rows that the route's query is to read. False if there are none.
   *
   * @param after only those with a higher key
   */
  public boolean begin(@Nullable Object after, int mostRows) throws SQLException {
    boolean view = settings.updateTable() != null;
    limit = view ? Math.min(mostRows, keysPerStatement) : mostRows;
    Sql rest = after == null ? Sql.of("") : new Sql(" AND " + key + " > ?", List.of(after));
    rest = rest.plus(" ORDER BY " + key + (brand == Brand.OTHER ? "" : " LIMIT " + limit));
    if (locksRows()) {
      connection.begin();
      rest = rest.plus(LOCK);
    } else {
      connection.watchForChanges();
    }
    if (after != null && !view) {
      connection.preferIndexes();
    }
    if (!view) {
      selection = Sql.of(" WHERE ").plus(isNew()).plus(rest);
      return true;
    }
    // Locking through a view would lock, and skip, the rows of every table that it joins.
    List<@Nullable Object> keys = keys(newKeys().plus(rest), limit);
    selection = Sql.of(" WHERE ").plus(among(keys)).plus(" ORDER BY " + key);
    return !keys.isEmpty();
  }

  /** The most keys that this poll reads. */
  public int limit() {
    return limit;
  }

  /** Completes the route's {@code SELECT ... FROM ...}. */
  public String query(String select) {
    this.select = select;
    return select + selection.text;
  }

  public void bind(PreparedStatement query) throws SQLException {
    bind(query, selection);
    if (brand == Brand.OTHER && settings.updateTable() == null) {
      query.setMaxRows(limit);
    }
  }

  /** Gives null for the rows that the heap has no room for. */
  public RowMapper<@Nullable StagingRow> rowMapper() {
    return new StagingRows(settings, brand);
  }

  /** Marks rows, for {@link #end} to commit. A key with any bad row gets the error value. */
  public void mark(List<StagingRow> rows, Set<String> badKeys) throws SQLException {
    Set<String> changed = Set.of();
    if (!locksRows()) {
      connection.begin();
      changed = connection.mayHaveChanged() ? changed(rows) : changed;
    }
    List<@Nullable Object> done = new ArrayList<>();
    List<@Nullable Object> bad = new ArrayList<>();
    Set<String> ofView = new HashSet<>();
    for (StagingRow row : rows) {
      String text = row.keyText();
      if (!changed.contains(text) && (settings.updateTable() == null || ofView.add(text))) {
        (badKeys.contains(text) ? bad : done).add(row.key());
      }
    }
    String table = settings.markedTable();
    String update = "UPDATE " + table + " SET " + settings.statusColumn() + " = ?";
    change(
        settings.delete()
            ? Sql.of("DELETE FROM " + table)
            : new Sql(update, List.of(settings.doneValue())),
        done);
    change(new Sql(update, List.of(settings.errorValue())), bad);
  }

  /** Commits the marks, and frees the rows. */
  public void end() throws SQLException {
    connection.commit();
  }

  private void change(Sql statement, List<@Nullable Object> keys) throws SQLException {
    long count = 0;
    for (List<@Nullable Object> part : Tx.parts(keys, keysPerStatement)) {
      try (PreparedStatement change = prepare(statement.plus(newAmong(part)))) {
        count += change.executeUpdate();
      }
    }
    // One more would be a row that is marked and was never read.
    if (count != keys.size()) {
      throw new SQLException(
          "Marking %d rows of %s would change %d, so none is marked. The column %s must be unique, and a view needs invoices.staging.update-table"
              .formatted(keys.size(), settings.markedTable(), count, key));
    }
  }

  /** The keys whose rows are no longer new, or no longer as they were read. */
  private Set<String> changed(List<StagingRow> rows) throws SQLException {
    Map<String, Long> differences = new HashMap<>();
    Map<String, @Nullable Object> keys = new LinkedHashMap<>();
    for (StagingRow row : rows) {
      differences.merge(row.keyText(), row.digest(), Long::sum);
      keys.put(row.keyText(), row.key());
    }
    for (List<@Nullable Object> part : Tx.parts(new ArrayList<>(keys.values()), keysPerStatement)) {
      Sql again =
          settings.updateTable() == null
              ? Sql.of(select).plus(newAmong(part))
              : Sql.of(select + " WHERE " + key + " IN (" + selectKeys())
                  .plus(newAmong(part))
                  .plus(")");
      try (PreparedStatement query = prepare(again);
          ResultSet result = query.executeQuery()) {
        StagingRows reader = new StagingRows(settings, brand);
        while (result.next()) {
          StagingRow row = reader.read(result);
          differences.merge(row.keyText(), -row.digest(), Long::sum);
        }
      }
    }
    differences.values().removeIf(difference -> difference == 0);
    return differences.keySet();
  }

  private String selectKeys() {
    return "SELECT " + key + " FROM " + settings.markedTable();
  }

  /** The keys of the new rows, less those that the view does not show. */
  private Sql newKeys() {
    Sql keys = Sql.of(selectKeys() + " t WHERE ").plus(isNew());
    return settings.updateTable() == null
        ? keys
        : keys.plus(
            " AND EXISTS (SELECT 1 FROM %1$s v WHERE v.%2$s = t.%2$s)"
                .formatted(settings.table(), key));
  }

  private Sql isNew() {
    return settings.newValue() == null
        ? Sql.of(settings.statusColumn() + " IS NULL")
        : new Sql(settings.statusColumn() + " = ?", List.of(settings.newValue()));
  }

  private Sql newAmong(List<@Nullable Object> keys) {
    return Sql.of(" WHERE ").plus(isNew()).plus(" AND ").plus(among(keys));
  }

  private Sql among(List<@Nullable Object> keys) {
    List<Object> present = keys.stream().filter(Objects::nonNull).map(Object.class::cast).toList();
    return Sql.of("(" + key)
        .plus(in(present))
        .plus(present.size() < keys.size() ? " OR " + key + " IS NULL)" : ")");
  }

  private Sql in(List<Object> keys) {
    if (keys.isEmpty()) {
      return Sql.of(" IN (NULL)");
    }
    if (brand == Brand.POSTGRES
        && (keys.get(0) instanceof Integer || keys.get(0) instanceof Long)) {
      // One array spares the server parsing and planning a parameter for each row.
      long[] numbers = keys.stream().mapToLong(number -> ((Number) number).longValue()).toArray();
      return new Sql(" = ANY (?)", List.of((Object) numbers));
    }
    return new Sql(" IN (" + String.join(",", Collections.nCopies(keys.size(), "?")) + ")", keys);
  }

  private List<@Nullable Object> keys(Sql sql, int most) throws SQLException {
    try (PreparedStatement query = prepare(sql)) {
      query.setMaxRows(most);
      try (ResultSet result = query.executeQuery()) {
        List<@Nullable Object> keys = new ArrayList<>();
        while (result.next()) {
          keys.add(result.getObject(1));
        }
        return keys;
      }
    }
  }

  /** If binding fails, the statement goes with the connection, which every fault closes. */
  private PreparedStatement prepare(Sql sql) throws SQLException {
    PreparedStatement statement = connection.getConnection().prepareStatement(sql.text);
    bind(statement, sql);
    return statement;
  }

  private static void bind(PreparedStatement statement, Sql sql) throws SQLException {
    statement.setFetchSize(ROWS_PER_FETCH);
    for (int i = 0; i < sql.arguments.size(); i++) {
      statement.setObject(i + 1, sql.arguments.get(i));
    }
  }

  /** Gives up the poll under way. The next one connects again. */
  @Override
  public void close() {
    connection.drop();
  }
}
