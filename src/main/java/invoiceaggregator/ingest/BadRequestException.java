package invoiceaggregator.ingest;

import invoiceaggregator.model.Json;
import invoiceaggregator.store.Requests.Reply;
import java.util.Map;

/** A request of which nothing is taken, by its sender's fault. */
public final class BadRequestException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  public BadRequestException(int status, String message) {
    super(message);
    this.status = status;
  }

  public Reply reply() {
    return new Reply(status, Json.compact(Map.of("error", String.valueOf(getMessage()))));
  }
}
