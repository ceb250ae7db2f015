package invoiceaggregator.console;

import invoiceaggregator.model.Faults;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.operations.Decisions;
import invoiceaggregator.operations.RefusedException;
import invoiceaggregator.store.Page;
import invoiceaggregator.store.StoreException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;

/** Serves the endpoints of the {@link Api}, and turns what goes wrong into statuses. */
public final class ApiServlet extends HttpServlet {
  public static final String PATH = "/api";
  private static final long serialVersionUID = 1;

  private final transient Api api;
  private final transient Runnable onChange;

  public ApiServlet(Api api, Runnable onChange) {
    this.api = api;
    this.onChange = onChange;
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    try {
      Endpoint endpoint = endpointOf(request);
      ApiCall call = new ApiCall(endpoint, request);
      Object answer = endpoint.handler().answer(call);
      if (endpoint.method().equals("POST")) {
        onChange.run();
      }
      if (answer instanceof Endpoint.Csv csv) {
        response.setContentType("text/csv;charset=utf-8");
        response.setHeader(
            "Content-Disposition", "attachment; filename=" + endpoint.path().substring(1) + ".csv");
        csv.write(response.getWriter());
      } else if (answer instanceof Page<?> page) {
        if (page.next() != null) {
          response.setHeader("Link", "<" + call.next(page.next()) + ">; rel=\"next\"");
        }
        sendLine(response, 200, page.items());
      } else {
        sendLine(
            response,
            answer instanceof Decisions.Result result && result.done() == 0 && result.refused() > 0
                ? 409
                : 200,
            answer);
      }
    } catch (SettingException e) {
      fail(response, 400, e, String.valueOf(e.getMessage()));
    } catch (RefusedException e) {
      fail(response, e.isMissing() ? 404 : 409, e, String.valueOf(e.getMessage()));
    } catch (StoreException e) {
      fail(response, 503, e, "The store failed: " + Faults.describe(e));
    }
  }

  private Endpoint endpointOf(HttpServletRequest request) {
    String path = Objects.toString(request.getPathInfo(), "/");
    Endpoint endpoint =
        api.endpoints().stream()
            .filter(one -> one.matches(path))
            .findFirst()
            .orElseThrow(
                () -> new Refusal(404, "Not found. /api/openapi.json lists what there is."));
    if (!endpoint.method().equals(request.getMethod().replace("HEAD", "GET"))) {
      throw new Refusal(405, "Use " + endpoint.method() + ".", Map.of("Allow", endpoint.method()));
    }
    return endpoint;
  }

  private static void fail(
      HttpServletResponse response, int status, RuntimeException fault, String message)
      throws IOException {
    if (response.isCommitted()) {
      // This breaks the connection, so that half a file is not taken for a whole one.
      throw fault;
    }
    response.resetBuffer();
    response.setHeader("Content-Disposition", null);
    sendLine(response, status, Map.of("error", message));
  }

  /** People call the API from a terminal. */
  private static void sendLine(HttpServletResponse response, int status, Object body)
      throws IOException {
    JsonReply.send(response, status, body);
    response.getWriter().println();
  }
}
