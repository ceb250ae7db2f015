package invoiceaggregator.ingest;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.work.RouteCall;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultMessage;
import org.jspecify.annotations.Nullable;

/**
 * An entry on its way through a route. Headers are read straight from the entry, and a map of them
 * is only made if a step changes or lists them: filling one would cost more than the whole route.
 */
class EntryMessage extends DefaultMessage {
  static final String ENTRY_KEY = "entryKey";
  static final String CORRELATION_KEY = "correlationKey";

  /** The entry key of an entry that the duplicate rules judge. */
  static final String BY_THE_RULES = "(by the duplicate rules)";

  private final EntryRecord record;
  private final @Nullable String correlationKey;

  EntryMessage(CamelContext context, EntryRecord record, @Nullable String correlationKey) {
    super(context);
    this.record = record;
    this.correlationKey = correlationKey;
    setBody(record.entry);
  }

  @Override
  public @Nullable Object getHeader(String name) {
    if (hasPopulatedHeaders()) {
      return super.getHeader(name);
    }
    return switch (name) {
      case ENTRY_KEY -> entryKey();
      case CORRELATION_KEY -> correlationKey;
      default -> isCamels(name) ? null : EntryHeaders.one(record, name);
    };
  }

  @Override
  public @Nullable Object removeHeader(String name) {
    return !hasPopulatedHeaders() && isCamels(name) ? null : super.removeHeader(name);
  }

  private static boolean isCamels(String name) {
    return name.startsWith("Camel") || !RouteCall.mayBeHeader(name);
  }

  private String entryKey() {
    return record.identity == null ? BY_THE_RULES : record.identity;
  }

  @Override
  public Message copy() {
    if (hasPopulatedHeaders()) {
      return super.copy();
    }
    Message copy = new EntryMessage(getCamelContext(), record, correlationKey);
    copy.setBody(getBody());
    return copy;
  }

  @Override
  protected boolean isPopulateHeadersSupported() {
    return true;
  }

  @Override
  protected void populateInitialHeaders(Map<String, Object> headers) {
    headers.putAll(EntryHeaders.of(record));
    headers.put(ENTRY_KEY, entryKey());
    headers.remove(CORRELATION_KEY);
    if (correlationKey != null) {
      headers.put(CORRELATION_KEY, correlationKey);
    }
  }
}
