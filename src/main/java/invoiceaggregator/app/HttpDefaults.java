package invoiceaggregator.app;

import invoiceaggregator.model.SettingException;
import invoiceaggregator.work.HttpTarget;
import invoiceaggregator.work.SeparateCalls;
import java.time.Clock;
import java.time.Duration;
import org.apache.camel.Endpoint;
import org.apache.camel.component.http.HttpComponent;
import org.apache.camel.component.http.HttpEndpoint;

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
  }

  /** Gives {@code http://service} and {@code http://receiver} their addresses from the settings. */
  static Endpoint guard(Endpoint endpoint, Plan plan, Clock clock) {
    if (!(endpoint instanceof HttpEndpoint http)) {
      return endpoint;
    }
    String name = http.getHttpUri().getRawAuthority();
    if ("service".equals(name)) {
      target(plan.service(), name, "service.url").configure(http, clock);
    } else if ("receiver".equals(name)) {
      target(plan.receiver(), name, "delivery.http.url").configure(http, clock);
    }
    return new SeparateCalls(http);
  }

  private static HttpTarget target(Plan.Endpoint configured, String name, String key) {
    if (configured.target() == null) {
      throw new SettingException(
          "A route calls http://" + name + ", which stands for invoices." + key + "; set that");
    }
    return configured.target();
  }
}
