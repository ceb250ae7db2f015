package invoiceaggregator.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.model.Answer;
import invoiceaggregator.model.Faults;
import invoiceaggregator.model.PlainText;
import java.io.IOException;
import java.io.InputStream;
import java.sql.SQLDataException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.http.base.HttpOperationFailedException;
import org.apache.camel.support.DefaultExchange;
import org.apache.camel.util.CaseInsensitiveMap;
import org.apache.hc.client5.http.utils.DateUtils;
import org.jspecify.annotations.Nullable;

/** Sends one message down a route that a user may have rewritten, and says how that ended. */
public final class RouteCall {
  /** The exchange property with the headers that are for routing only, and are never sent. */
  static final String FACTS = "invoiceFacts";

  private static final int EXCERPT = 300;
  private static final long LONGEST_RETRY_AFTER = Duration.ofDays(1).toMillis();

  private final ProducerTemplate routes;
  private final Endpoint endpoint;

  public RouteCall(ProducerTemplate routes, String uri) {
    this.routes = routes;
    this.endpoint = routes.getCamelContext().getEndpoint(uri);
  }

  /** Whether a name from users' data may be a header. Camel takes orders from its own. */
  public static boolean mayBeHeader(String name) {
    return !name.regionMatches(true, 0, "Camel", 0, 5)
        && !name.regionMatches(true, 0, "org.apache.camel", 0, 16);
  }

  public Exchange exchange(Object json, Map<String, Object> facts, String idempotencyKey) {
    Exchange exchange = new DefaultExchange(routes.getCamelContext());
    Message message = exchange.getIn();
    message.setBody(json);
    facts.forEach(message::setHeader);
    message.setHeader(Exchange.CONTENT_TYPE, "application/json");
    message.setHeader("Idempotency-Key", "\"" + idempotencyKey + "\"");
    exchange.setProperty(FACTS, facts);
    return exchange;
  }

  public Exchange send(Exchange exchange) {
    return routes.send(endpoint, exchange);
  }

  /** Whether an operator has stopped the route. */
  public boolean isStopped() {
    return routes.getCamelContext().getRoutes().stream()
        .filter(route -> route.getEndpoint().getEndpointUri().equals(endpoint.getEndpointUri()))
        .noneMatch(
            route ->
                routes
                    .getCamelContext()
                    .getRouteController()
                    .getRouteStatus(route.getId())
                    .isStarted());
  }

  /** A failure that the route handled is a failure still: nothing says that it arrived. */
  public static Answer answerOf(Exchange exchange) throws IOException {
    Throwable fault = exchange.getException();
    if (fault == null
        && Boolean.TRUE.equals(exchange.getExchangeExtension().getErrorHandlerHandled())) {
      fault = exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class);
    }
    if (fault != null && Faults.find(fault, SQLDataException.class) != null) {
      // A value that a database cannot hold will not fit next time either.
      return new Answer(Answer.UNUSABLE, Faults.describe(fault), 0, null);
    }
    if (fault != null) {
      HttpOperationFailedException refusal = Faults.find(fault, HttpOperationFailedException.class);
      return refusal == null
          ? Answer.fault(Faults.describe(fault))
          : answer(
              refusal.getStatusCode(),
              refusal.getResponseBody(),
              new CaseInsensitiveMap(refusal.getResponseHeaders()).get("Retry-After")
                      instanceof String wait
                  ? wait
                  : null);
    }
    Message message = exchange.getMessage();
    Integer status = message.getHeader(Exchange.HTTP_RESPONSE_CODE, Integer.class);
    if (status == null) {
      return Answer.DONE;
    }
    String body = status / 100 == 2 ? null : new String(body(exchange, EXCERPT * 4), UTF_8);
    return answer(status, body, message.getHeader("Retry-After", String.class));
  }

  /** Up to {@code limit} bytes of the final body. */
  public static byte[] body(Exchange exchange, int limit) throws IOException {
    try (InputStream in = exchange.getMessage().getBody(InputStream.class)) {
      return in == null ? new byte[0] : in.readNBytes(limit);
    }
  }

  private static Answer answer(int status, @Nullable String body, @Nullable String retryAfter) {
    String text = body == null || body.isBlank() ? "" : ": " + PlainText.excerpt(body, EXCERPT);
    return new Answer(
        status, "HTTP " + status + text, retryAfter == null ? 0 : millis(retryAfter.strip()), null);
  }

  private static long millis(String retryAfter) {
    Instant date = DateUtils.parseStandardDate(retryAfter);
    long wait =
        retryAfter.matches("\\d{1,12}")
            ? Long.parseLong(retryAfter) * 1000
            : date == null ? 0 : date.toEpochMilli() - System.currentTimeMillis();
    return Math.min(wait, LONGEST_RETRY_AFTER);
  }
}
