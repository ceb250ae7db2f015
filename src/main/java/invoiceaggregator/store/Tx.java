package invoiceaggregator.store;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One transaction: the way to the store's classes, and their way to JDBC. */
public final class Tx {
  private static final int ROWS_PER_FETCH = 500;
  private static final int ROWS_PER_BATCH = 2048;

  interface Mapper<T> {
    T map(ResultSet row) throws SQLException;
  }

  interface Visitor {
    void visit(ResultSet row) throws SQLException;
  }

  final Dialect dialect;
  private final Store store;
  private final Statements statements;
  private final Ledger ledger;
  private long now;

  Tx(Store store, Statements statements) {
    this.store = store;
    this.dialect = store.dialect;
    this.statements = statements;
    this.ledger = new Ledger(this);
  }

  /** The store's time, which all nodes share. It stands still from the first call. */
  public long now() {
    return now != 0 ? now : refreshNow();
  }

  /** Moves {@link #now} on, after long work. */
  long refreshNow() {
    now = dialect.now(this) + store.clockOffset();
    return now;
  }

  boolean isShared() {
    return store.isShared();
  }

  Map<Long, KeySegment> knownSegments() {
    return store.knownSegments;
  }

  public Batches batches() {
    return new Batches(this);
  }

  public Calls calls() {
    return new Calls(this);
  }

  public Companies companies() {
    return new Companies(this);
  }

  public Controls controls() {
    return new Controls(this);
  }

  public Deliveries deliveries() {
    return new Deliveries(this);
  }

  public Entries entries() {
    return new Entries(this);
  }

  public Events events() {
    return new Events(this);
  }

  public Groups groups() {
    return new Groups(this);
  }

  public Ledger ledger() {
    return ledger;
  }

  public Nodes nodes() {
    return new Nodes(this);
  }

  public Requests requests() {
    return new Requests(this);
  }

  public Slices slices() {
    return new Slices(this);
  }

  int update(String sql, @Nullable Object... arguments) {
    return run(sql, statement -> bind(statement, arguments).executeUpdate());
  }

  /** Runs the statement for each item, and returns the items for which it changed a row. */
  <T> List<T> batch(String sql, Collection<T> items, Function<T, @Nullable Object[]> arguments) {
    List<T> changed = new ArrayList<>(items.size());
    for (List<T> part : parts(List.copyOf(items), ROWS_PER_BATCH)) {
      int[] counts =
          run(
              sql,
              statement -> {
                for (T item : part) {
                  bind(statement, arguments.apply(item)).addBatch();
                }
                return statement.executeBatch();
              });
      for (int i = 0; i < counts.length; i++) {
        if (counts[i] != 0) {
          changed.add(part.get(i));
        }
      }
    }
    return changed;
  }

  /** Streams the rows, so that there may be any number of them. */
  void each(String sql, Visitor visitor, @Nullable Object... arguments) {
    run(
        sql,
        statement -> {
          bind(statement, arguments).setFetchSize(ROWS_PER_FETCH);
          try (ResultSet rows = statement.executeQuery()) {
            while (rows.next()) {
              visitor.visit(rows);
            }
          }
          return true;
        });
  }

  <T> List<T> list(String sql, Mapper<T> mapper, @Nullable Object... arguments) {
    List<T> items = new ArrayList<>();
    each(sql, row -> items.add(mapper.map(row)), arguments);
    return items;
  }

  <T> Optional<T> first(String sql, Mapper<T> mapper, @Nullable Object... arguments) {
    return list(sql, mapper, arguments).stream().findFirst();
  }

  List<Long> numbers(String sql, @Nullable Object... arguments) {
    return list(sql, row -> row.getLong(1), arguments);
  }

  /** Zero if there is no row, or it is NULL. */
  long number(String sql, @Nullable Object... arguments) {
    return first(sql, row -> row.getLong(1), arguments).orElse(0L);
  }

  /** Views of the list, each of at most this size. */
  static <T extends @Nullable Object> List<List<T>> parts(List<T> all, int size) {
    List<List<T>> parts = new ArrayList<>();
    for (int from = 0; from < all.size(); from += size) {
      parts.add(all.subList(from, Math.min(all.size(), from + size)));
    }
    return parts;
  }

  static long[] longs(Collection<Long> numbers) {
    return numbers.stream().mapToLong(Long::longValue).toArray();
  }

  private <T> T run(String sql, Statements.Use<T> use) {
    try {
      return statements.use(store.expand(sql), use);
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }

  private PreparedStatement bind(PreparedStatement statement, @Nullable Object[] arguments)
      throws SQLException {
    int index = 1;
    for (Object argument : arguments) {
      if (argument instanceof long[] || argument instanceof String[]) {
        dialect.bindSet(statement, index++, argument);
      } else {
        statement.setObject(index++, argument);
      }
    }
    return statement;
  }
}
