package invoiceaggregator.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.model.Json;
import invoiceaggregator.store.Store;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;

/** Says whether this node is ready for work. It needs no login, so it tells nothing more. */
public final class HealthServlet extends HttpServlet {
  private static final long serialVersionUID = 1;

  /** Longer than the longest pause between two tries of a write. */
  static final Duration AFTER_A_FAILED_WRITE = Duration.ofSeconds(5);

  private final transient Probe<Boolean> ready;

  public HealthServlet(Store store) {
    ready =
        new Probe<>(
            Duration.ofSeconds(1),
            () -> {
              store.look(tx -> tx.ledger().openGroups());
              return !store.failedToWriteWithin(AFTER_A_FAILED_WRITE);
            });
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    boolean up = ready.ask().orElse(false);
    response.setStatus(up ? 200 : 503);
    response.setContentType("application/json");
    response
        .getOutputStream()
        .write(Json.compact(Map.of("status", up ? "UP" : "DOWN")).getBytes(UTF_8));
  }
}
