package invoiceaggregator.store;

import invoiceaggregator.model.Faults;
import java.sql.SQLException;

/** The store did not confirm a transaction. It may have committed all the same. */
public final class StoreException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private final boolean collision;

  public StoreException(SQLException cause) {
    super(Faults.describe(cause), cause);
    // PostgreSQL's deadlock and unique violation: another node got there first.
    collision = "40P01".equals(cause.getSQLState()) || "23505".equals(cause.getSQLState());
  }

  /** Whether running the transaction again at once is likely to work. */
  boolean isCollision() {
    return collision;
  }
}
