package invoiceaggregator.store;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The database, and the transactions on it. Every method may throw {@link StoreException}. */
public final class Store implements AutoCloseable {
  private static final int TRIES_AFTER_COLLISIONS = 10;
  private static final int MOST_STATEMENTS = 200;
  // Longer than the longest pause between two tries of a write.
  private static final Duration AFTER_A_FAILED_WRITE = Duration.ofSeconds(5);

  /** Sees every commit that writes, so that a simulation can fail before or after it. */
  public interface Commits {
    Commits PLAIN = Commit::run;

    void around(Commit commit) throws SQLException;
  }

  /** The commit itself. */
  public interface Commit {
    void run() throws SQLException;
  }

  final Dialect dialect;
  final Map<Long, KeySegment> knownSegments = new ConcurrentHashMap<>();
  private final Clock clock;
  private final Commits commits;
  private final HikariDataSource writers;
  private final HikariDataSource readers;
  private final Map<Connection, Statements> statements = new ConcurrentHashMap<>();
  private final Map<String, String> expanded = new ConcurrentHashMap<>();

  // Fair, so that SQLite's one writer comes to everyone between two slices of a huge file.
  private final @Nullable ReentrantLock turn;

  // The transaction of the thread whose turn it is.
  private @Nullable Statements writing;

  private volatile long writeFailedAt;

  private Store(StoreSettings settings, Clock clock, @Nullable String nodeId, Commits commits) {
    Path file = settings.file();
    this.dialect = file == null ? new PostgresDialect() : new SqliteDialect(file);
    this.turn = file == null ? null : new ReentrantLock(true);
    this.clock = clock;
    this.commits = commits;
    this.writers = pool(settings, true, nodeId);
    this.readers = pool(settings, false, nodeId);
  }

  /** Opens the store for a command, creating or migrating it if need be. */
  public static Store open(StoreSettings settings, Clock clock) {
    return open(settings, clock, null, Commits.PLAIN);
  }

  /** Opens the store for a running service. */
  public static Store open(
      StoreSettings settings, Clock clock, @Nullable String nodeId, Commits commits) {
    Store store = new Store(settings, clock, nodeId, commits);
    try {
      Schema.prepare(store, store.writers);
      return store;
    } catch (RuntimeException e) {
      store.close();
      throw e;
    }
  }

  private HikariDataSource pool(StoreSettings settings, boolean writing, @Nullable String nodeId) {
    HikariConfig pool = new HikariConfig();
    pool.setPoolName(writing ? "store-writers" : "store-readers");
    pool.setJdbcUrl(settings.url());
    pool.setUsername(settings.user());
    pool.setPassword(settings.password());
    pool.setMinimumIdle(0);
    pool.setConnectionTimeout(5000);
    dialect.configure(pool, writing, nodeId);
    // Made this way, it connects on first use, so a command that only reads needs no writer.
    HikariDataSource source = new HikariDataSource();
    pool.copyStateTo(source);
    return source;
  }

  /** Whether other nodes may be working on the same store. */
  public boolean isShared() {
    return dialect.file() == null;
  }

  /** Whether no write has failed lately. A store on a full disk still answers reads. */
  public boolean takesWrites() {
    return writeFailedAt == 0
        || System.nanoTime() - writeFailedAt >= AFTER_A_FAILED_WRITE.toNanos();
  }

  public <T extends @Nullable Object> T read(Function<Tx, T> work) {
    return transaction(readers, work);
  }

  /** As {@link #read}, for work without a result. */
  public void look(Consumer<Tx> work) {
    read(
        tx -> {
          work.accept(tx);
          return true;
        });
  }

  /** As {@link #read}, with every query seeing the same state. */
  public <T extends @Nullable Object> T snapshot(Function<Tx, T> work) {
    return read(
        tx -> {
          dialect.snapshot(tx);
          return work.apply(tx);
        });
  }

  /**
   * Runs the work in a transaction; more than once if it collides with another node's. Where the
   * store is not shared, reads and writes within the work join that transaction.
   */
  public <T extends @Nullable Object> T write(Function<Tx, T> work) {
    if (turn != null) {
      turn.lock();
    }
    try {
      for (int tries = 1; ; tries++) {
        try {
          return transaction(writers, work);
        } catch (StoreException e) {
          if (!e.isCollision() || tries == TRIES_AFTER_COLLISIONS) {
            writeFailedAt = System.nanoTime();
            throw e;
          }
        }
      }
    } finally {
      if (turn != null) {
        turn.unlock();
      }
    }
  }

  /** As {@link #write}, for work without a result. */
  public void change(Consumer<Tx> work) {
    write(
        tx -> {
          work.accept(tx);
          return true;
        });
  }

  @SuppressWarnings("ReferenceEquality") // The pools are told apart by identity.
  private <T extends @Nullable Object> T transaction(HikariDataSource pool, Function<Tx, T> work) {
    if (turn != null && turn.isHeldByCurrentThread() && writing != null) {
      return apply(writing, work, true);
    }
    try (Connection connection = pool.getConnection()) {
      boolean ended = false;
      try {
        connection.setAutoCommit(false);
        T result = apply(statementsOf(connection), work, pool == writers);
        // This commits. SQLite's commit() would take the write lock again for a next transaction.
        (pool == writers ? commits : Commits.PLAIN).around(() -> connection.setAutoCommit(true));
        ended = true;
        return result;
      } finally {
        if (!ended) {
          abandon(pool, connection);
        }
      }
    } catch (SQLException e) {
      throw new StoreException(e);
    }
  }

  private <T extends @Nullable Object> T apply(
      Statements statements, Function<Tx, T> work, boolean writes) {
    boolean outermost = writes && turn != null && writing == null;
    if (outermost) {
      writing = statements;
    }
    try {
      Tx tx = new Tx(this, statements);
      T result = work.apply(tx);
      tx.ledger().flush();
      return result;
    } finally {
      if (outermost) {
        writing = null;
      }
    }
  }

  private Statements statementsOf(Connection pooled) throws SQLException {
    if (isShared()) {
      return new Statements(pooled, 0);
    }
    Connection connection = pooled.unwrap(Connection.class);
    if (!statements.containsKey(connection)) {
      statements.values().removeIf(Statements::isClosed);
    }
    return statements.computeIfAbsent(
        connection, unused -> new Statements(connection, MOST_STATEMENTS));
  }

  private static void abandon(HikariDataSource pool, Connection connection) {
    try {
      connection.rollback();
      connection.setAutoCommit(true);
    } catch (SQLException e) {
      // Its state is unknown, and closing it rolls back whatever is left.
      pool.evictConnection(connection);
    }
  }

  /** How far the given clock is from the machine's: zero, except in tests. */
  long clockOffset() {
    return clock.equals(Clock.systemUTC()) ? 0 : clock.millis() - System.currentTimeMillis();
  }

  String expand(String sql) {
    return expanded.computeIfAbsent(
        sql,
        text -> {
          for (Map.Entry<String, String> macro : dialect.macros().entrySet()) {
            text = text.replace(macro.getKey(), macro.getValue());
          }
          return text;
        });
  }

  @Override
  public void close() {
    readers.close();
    writers.close();
  }
}
