package invoiceaggregator.store;

import com.zaxxer.hikari.HikariConfig;
import java.nio.file.Path;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Only what differs between the databases. */
interface Dialect {
  /** The file that only one service may run on, or null where nodes share the database. */
  @Nullable Path file();

  void configure(HikariConfig pool, boolean forWriting, @Nullable String nodeId);

  /** The placeholders of the migrations. */
  Map<String, String> schemaWords();

  /**
   * The macros of our SQL. From a long[] or String[], {@code {list}} is a table k(value), and
   * {@code {in}} a test for its members. {@code {lock}} and {@code {skip}} lock the rows of the
   * table g.
   *
   * <p>A planner whose statistics predate a large batch expects one row, and makes a join
   * quadratic. So prefer {@code {in}} to a join, and end an EXISTS with {@code {each}}, which keeps
   * it a lookup for each row.
   */
  Map<String, String> macros();

  /** Binds a long[] or a String[]. */
  void bindSet(PreparedStatement statement, int index, Object set) throws SQLException;

  long now(Tx tx);

  /** Makes every later read of the transaction see the same state. */
  void snapshot(Tx tx);

  /** Adds the companies that are new, and waits until no other node is working on any of them. */
  void lockCompanies(Tx tx, long[] sortedIds, Map<Long, String> names);

  /** Waits until no other node holds these locks, in order. */
  void lock(Tx tx, long... keys);

  /** Takes the lock if no other node holds it, and says whether it did. */
  boolean tryLock(Tx tx, long key);

  /** Ends a node's sessions, which frees the locks of one that is frozen. */
  void disconnect(Tx tx, String nodeId);
}
