package invoiceaggregator.console;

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

  private final transient Probe<Boolean> ready;

  public HealthServlet(Store store) {
    ready =
        new Probe<>(
            Duration.ofSeconds(1),
            () -> {
              store.look(tx -> tx.ledger().openGroups());
              return store.takesWrites();
            });
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    boolean up = ready.ask().orElse(false);
    JsonReply.send(response, up ? 200 : 503, Map.of("status", up ? "UP" : "DOWN"));
  }
}
