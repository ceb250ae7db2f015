package invoiceaggregator.console;

import invoiceaggregator.service.Callbacks;
import invoiceaggregator.store.StoreException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;

/** Takes a worker's result at /callbacks/TOKEN, or its failure at /callbacks/TOKEN/failure. */
public final class CallbackServlet extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final String FAILURE = "/failure";

  private final transient Callbacks callbacks;

  public CallbackServlet(Callbacks callbacks) {
    this.callbacks = callbacks;
  }

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String path = Objects.toString(request.getPathInfo(), "/").substring(1);
    boolean failure = path.endsWith(FAILURE);
    OptionalLong entry =
        callbacks.entryOf(failure ? path.substring(0, path.length() - FAILURE.length()) : path);
    if (entry.isEmpty()) {
      answer(response, 404, "error", "No entry has this call-back URL");
      return;
    }
    byte[] body = request.getInputStream().readNBytes(Callbacks.LARGEST_RESULT + 1);
    String result;
    try {
      result = failure ? null : Callbacks.resultOf(body);
    } catch (IOException e) {
      answer(
          response,
          body.length > Callbacks.LARGEST_RESULT ? 413 : 400,
          "error",
          "Not taken: " + e.getMessage());
      return;
    }
    try {
      boolean first =
          failure
              ? callbacks.failed(entry.getAsLong(), body)
              : callbacks.succeeded(entry.getAsLong(), result);
      answer(
          response,
          200,
          "status",
          first ? "accepted" : "ignored: the entry has had its answer, or was dismissed");
    } catch (StoreException e) {
      response.setHeader("Retry-After", "5");
      answer(response, 503, "error", "The store is down; send the call-back again");
    }
  }

  private static void answer(HttpServletResponse response, int status, String field, String text)
      throws IOException {
    JsonReply.send(response, status, Map.of(field, text));
  }
}
