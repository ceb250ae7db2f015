package invoiceaggregator.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.ingest.Folders;
import invoiceaggregator.store.Store;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Serves the metrics to Prometheus. */
public final class MetricsServlet extends HttpServlet {
  private static final long serialVersionUID = 1;

  private final transient Store store;
  private final transient Folders folders;
  private transient @Nullable Metrics metrics;

  public MetricsServlet(Store store, Folders folders) {
    this.store = store;
    this.folders = folders;
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    response.setContentType("text/plain; version=0.0.4; charset=utf-8");
    response.getOutputStream().write(metrics().scrape().getBytes(UTF_8));
  }

  /** Made on first use, so that a service which nobody scrapes does not load Micrometer. */
  private synchronized Metrics metrics() {
    if (metrics == null) {
      metrics = new Metrics(store, folders);
    }
    return metrics;
  }

  @Override
  public synchronized void destroy() {
    if (metrics != null) {
      metrics.close();
    }
  }
}
