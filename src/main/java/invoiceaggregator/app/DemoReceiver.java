package invoiceaggregator.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import invoiceaggregator.model.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The web service that the demo delivers to. */
public final class DemoReceiver implements AutoCloseable {
  private final HttpServer server;
  private final Map<String, Map<String, String>> aggregates = new ConcurrentHashMap<>();

  public DemoReceiver() throws IOException {
    server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          try (exchange) {
            Map<String, String> fields =
                Json.fields(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            aggregates.put(fields.getOrDefault("aggregateId", ""), fields);
            exchange.sendResponseHeaders(204, -1);
          }
        });
    server.start();
  }

  public String url() {
    return "http://localhost:" + server.getAddress().getPort() + "/aggregates";
  }

  /** Each aggregate's fields, by dotted path. */
  public List<Map<String, String>> received() {
    return List.copyOf(aggregates.values());
  }

  @Override
  public void close() {
    server.stop(0);
  }
}
