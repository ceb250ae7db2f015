package invoiceaggregator.ingest;

import org.apache.camel.spi.IdempotentRepository;
import org.apache.camel.support.service.ServiceSupport;

/**
 * Camel's idempotent repository, on the slice's JDBC transaction. A key is remembered by storing
 * its entry, so there is never one without the other, and nothing to confirm or remove.
 */
final class EntryRepository extends ServiceSupport implements IdempotentRepository {
  private final Intake intake;

  EntryRepository(Intake intake) {
    this.intake = intake;
  }

  @Override
  public boolean add(String key) {
    return intake.current().admit(key);
  }

  @Override
  public boolean contains(String key) {
    return !add(key);
  }

  @Override
  public boolean remove(String key) {
    return false;
  }

  @Override
  public boolean confirm(String key) {
    return true;
  }

  @Override
  public void clear() {
    throw new UnsupportedOperationException("Ids are forgotten only by invoices.retention.ids");
  }
}
