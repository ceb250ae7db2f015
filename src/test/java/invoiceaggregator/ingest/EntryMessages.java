package invoiceaggregator.ingest;

import invoiceaggregator.model.EntryRecord;
import org.apache.camel.CamelContext;
import org.apache.camel.Message;

/** Lets the benchmark send the intake route the very messages that a slice sends it. */
public final class EntryMessages {
  private EntryMessages() {}

  public static Message of(CamelContext context, EntryRecord record, String correlationKey) {
    return new EntryMessage(context, record, correlationKey);
  }
}
