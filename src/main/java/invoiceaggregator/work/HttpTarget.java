package invoiceaggregator.work;

import java.net.URI;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;

/**
 * Gives a request its address and its configured headers. They may hold secrets, so they stay out
 * of the route, which the console shows.
 */
public final class HttpTarget implements Processor {
  private final URI url;
  private final Map<String, String> headers;

  public HttpTarget(URI url, Map<String, String> headers) {
    this.url = url;
    this.headers = headers;
  }

  @Override
  public void process(Exchange exchange) {
    exchange.getMessage().setHeader(Exchange.HTTP_URI, url.toASCIIString());
    headers.forEach(exchange.getMessage()::setHeader);
  }
}
