package invoiceaggregator.ingest;

import java.util.Set;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.spi.OptimisticLockingAggregationRepository;
import org.apache.camel.support.DefaultExchange;
import org.jspecify.annotations.Nullable;

/**
 * Camel's aggregation repository, on the slice's JDBC transaction. A group's entries are rows, so
 * no exchange is ever stored or loaded. Being "optimistic" makes the aggregator take no lock, which
 * its timer and a slice could otherwise take in opposite orders with the store's.
 */
final class GroupRepository implements OptimisticLockingAggregationRepository {
  private final Intake intake;

  GroupRepository(Intake intake) {
    this.intake = intake;
  }

  /** A slice needs nothing of the group. The timer needs an exchange to send to the seal step. */
  @Override
  public @Nullable Exchange get(CamelContext context, String key) {
    return intake.isRoutingHere() ? null : new DefaultExchange(context);
  }

  @Override
  public @Nullable Exchange add(
      CamelContext context, String key, @Nullable Exchange old, Exchange entry) {
    return add(context, key, entry);
  }

  @Override
  public @Nullable Exchange add(CamelContext context, String key, Exchange entry) {
    intake.current().count(key);
    return null;
  }

  /** The timer only proposes: the group stays until the store seals it. */
  @Override
  public void remove(CamelContext context, String key, Exchange group) {}

  @Override
  public void confirm(CamelContext context, String exchangeId) {}

  /** Camel would read every group at start-up. The sealer looks after those without a timer. */
  @Override
  public Set<String> getKeys() {
    return Set.of();
  }
}
