package invoiceaggregator.console;

import invoiceaggregator.model.Json;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Answers a request with JSON. */
final class JsonReply {
  private JsonReply() {}

  static void send(HttpServletResponse response, int status, Object body) throws IOException {
    response.setStatus(status);
    response.setContentType("application/json;charset=utf-8");
    response.getWriter().print(Json.compact(body));
  }
}
