package invoiceaggregator.work;

import java.util.Map;
import java.util.TreeMap;
import org.apache.camel.AsyncCallback;
import org.apache.camel.AsyncProducer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultAsyncProducer;
import org.apache.camel.support.DefaultInterceptSendToEndpoint;
import org.apache.camel.support.service.ServiceHelper;

/**
 * An HTTP endpoint that sends only the headers that a route has set. Left alone, Camel would send
 * an invoice's columns too, and whatever the previous call's answer had.
 */
public final class SeparateCalls extends DefaultInterceptSendToEndpoint {
  private static final String ANSWERED = "invoiceAnswerHeaders";

  public SeparateCalls(Endpoint http) {
    super(http, false);
  }

  @Override
  public Producer createProducer() throws Exception {
    return createAsyncProducer();
  }

  @Override
  public AsyncProducer createAsyncProducer() throws Exception {
    Producer http = getOriginalEndpoint().createProducer();
    return new DefaultAsyncProducer(this) {
      @Override
      public boolean process(Exchange exchange, AsyncCallback callback) {
        call(http, exchange);
        callback.done(true);
        return true;
      }

      @Override
      protected void doStart() {
        ServiceHelper.startService(http);
      }

      @Override
      protected void doStop() {
        ServiceHelper.stopService(http);
      }
    };
  }

  private static void call(Producer http, Exchange exchange) {
    Map<String, Object> headers = exchange.getMessage().getHeaders();
    if (exchange.removeProperty(ANSWERED) instanceof Map<?, ?> previous) {
      previous.forEach(headers::remove);
      exchange.removeProperty(Exchange.CHARSET_NAME);
    }
    headers.remove(Exchange.HTTP_RESPONSE_CODE);
    Map<String, Object> own = copy(headers);
    if (exchange.getProperty(RouteCall.FACTS) instanceof Map<?, ?> facts) {
      facts.forEach(headers::remove);
    }
    try {
      http.process(exchange);
    } catch (Exception e) {
      exchange.setException(e);
      // The exception has the status, which must not outlive a doCatch that deals with it.
      exchange.getMessage().removeHeader(Exchange.HTTP_RESPONSE_CODE);
    }
    Map<String, Object> answered = copy(exchange.getMessage().getHeaders());
    own.keySet().forEach(answered::remove);
    exchange.setProperty(ANSWERED, answered);
    // An answer's header must not pass for the entry's company or amount.
    own.forEach(exchange.getMessage()::setHeader);
  }

  private static Map<String, Object> copy(Map<String, Object> headers) {
    Map<String, Object> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    copy.putAll(headers);
    return copy;
  }
}
