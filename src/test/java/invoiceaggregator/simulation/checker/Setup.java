package invoiceaggregator.simulation.checker;

import java.time.Duration;
import java.util.Set;

/**
 * The settings of a schedule. A completion rule that is zero or false is off.
 *
 * @param cluster two nodes on PostgreSQL, and not one on SQLite
 * @param byType whether the correlation key is the company and the type
 * @param hourly whether every group is sealed on the hour
 */
public record Setup(
    boolean cluster,
    Set<Sink> sinks,
    boolean service,
    boolean byType,
    int sliceSize,
    Duration timeout,
    int size,
    Duration maxAge,
    boolean hourly) {
  /** A destination. */
  public enum Sink {
    FILE,
    HTTP,
    DATABASE
  }

  public boolean sealsByTheClock() {
    return !timeout.isZero() || !maxAge.isZero() || hourly;
  }
}
