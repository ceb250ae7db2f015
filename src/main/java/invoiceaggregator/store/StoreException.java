package invoiceaggregator.store;

import invoiceaggregator.model.Faults;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The store did not confirm a transaction. It may have committed all the same. */
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1;
  // PostgreSQL's deadlock and unique violation: another node got there first.
  private static final Set<String> COLLISIONS = Set.of("40P01", "23505");
  // SQLITE_TOOBIG, SQLITE_CONSTRAINT and SQLITE_MISMATCH; SQLite gives no SQL state.
  private static final Set<Integer> SQLITE_REFUSALS = Set.of(18, 19, 20);

  private final String state;
  private final int code;

  public StoreException(SQLException cause) {
    super(Faults.describe(cause), cause);
    state = Objects.requireNonNullElse(cause.getSQLState(), "");
    code = cause.getErrorCode();
  }

  /** Whether the fault would stop any work, and not only that with the same values. */
  public static boolean isOutage(Throwable fault) {
    return fault instanceof StoreException e && !e.refusesValues();
  }

  /** Whether running the transaction again at once is likely to work. */
  boolean isCollision() {
    return COLLISIONS.contains(state);
  }

  private boolean refusesValues() {
    // The classes of SQL state for bad data, a broken constraint and a limit of size.
    return state.isEmpty()
        ? SQLITE_REFUSALS.contains(code)
        : !isCollision() && Stream.of("22", "23", "54").anyMatch(state::startsWith);
  }
}
