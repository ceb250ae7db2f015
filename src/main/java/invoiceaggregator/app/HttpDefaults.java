package invoiceaggregator.app;

import invoiceaggregator.work.RouteCall;
import java.time.Duration;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.component.http.HttpComponent;
import org.apache.camel.http.common.HttpHeaderFilterStrategy;
import org.jspecify.annotations.Nullable;

/** Makes camel-http safe for every route, the user's own included. */
final class HttpDefaults {
  private static final int MOST_CONNECTIONS = 2048;

  private HttpDefaults() {}

  static void apply(HttpComponent http, Plan plan) {
    // Retries belong to the store, and a redirect could take the money data anywhere.
    http.setAutomaticRetriesDisabled(true);
    http.setRedirectHandlingDisabled(true);
    http.setCookieManagementDisabled(true);
    // The relays bound the concurrency.
    http.setMaxTotalConnections(MOST_CONNECTIONS);
    http.setConnectionsPerRoute(MOST_CONNECTIONS);
    long timeout =
        Math.max(plan.service().timeout().toMillis(), plan.receiver().timeout().toMillis());
    http.setConnectTimeout(Math.min(timeout, Duration.ofSeconds(10).toMillis()));
    http.setSoTimeout(timeout);
    http.setResponseTimeout(timeout);
    http.setUserAgent("invoice-aggregator");
    http.setHeaderFilterStrategy(new WithoutFacts());
  }

  /** A column of an invoice must never become a request header. */
  private static final class WithoutFacts extends HttpHeaderFilterStrategy {
    @Override
    public boolean applyFilterToCamelHeaders(
        String name, @Nullable Object value, @Nullable Exchange exchange) {
      Map<?, ?> facts = exchange == null ? null : exchange.getProperty(RouteCall.FACTS, Map.class);
      return (facts != null
              && value != null
              && facts.get(name) != null
              && value.toString().equals(String.valueOf(facts.get(name))))
          || super.applyFilterToCamelHeaders(name, value, exchange);
    }
  }
}
