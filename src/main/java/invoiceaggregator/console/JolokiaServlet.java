package invoiceaggregator.console;

import invoiceaggregator.console.ConsoleSettings.User;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jolokia.json.JSONStructure;
import org.jolokia.server.core.config.ConfigKey;
import org.jolokia.server.core.config.StaticConfiguration;
import org.jolokia.server.core.http.HttpRequestHandler;
import org.jolokia.server.core.request.EmptyResponseException;
import org.jolokia.server.core.service.JolokiaServiceManagerFactory;
import org.jolokia.server.core.service.api.JolokiaServiceManager;
import org.jolokia.server.core.service.impl.QuietLogHandler;
import org.jolokia.service.serializer.JolokiaSerializer;

/** JMX over HTTP, which is how Hawtio sees the routes. */
final class JolokiaServlet extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final int MAX_REQUEST_BYTES = 1 << 20;

  /** One for each user, with that user's policy. Made at first use, to keep the start short. */
  private final transient Map<User, Agent> agents = new ConcurrentHashMap<>();

  private record Agent(JolokiaServiceManager services, HttpRequestHandler handler) {
    static Agent start(User user) {
      var policy = JolokiaPolicy.of(user);
      var config =
          new StaticConfiguration(
              ConfigKey.AGENT_ID,
              UUID.randomUUID().toString(),
              ConfigKey.ALLOW_ERROR_DETAILS,
              "false");
      var services =
          JolokiaServiceManagerFactory.createJolokiaServiceManager(
              config, new QuietLogHandler(), policy, Collections::emptySortedSet);
      // Named one by one, so that nothing on the class path can add a proxy or discovery.
      services.addService(new JolokiaSerializer());
      services.addService(new JmxRequests(user, policy));
      return new Agent(services, new HttpRequestHandler(services.start()));
    }
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    byte[] body = request.getInputStream().readNBytes(MAX_REQUEST_BYTES + 1);
    if (body.length > MAX_REQUEST_BYTES) {
      throw new Refusal(413, "A Jolokia request may have at most " + MAX_REQUEST_BYTES + " bytes.");
    }
    HttpRequestHandler handler =
        agents.computeIfAbsent(Objects.requireNonNull(Guard.user(request)), Agent::start).handler();
    String uri = request.getRequestURI();
    JSONStructure answer;
    try {
      answer =
          request.getMethod().equals("POST")
              ? handler.handlePostRequest(
                  uri, new ByteArrayInputStream(body), "UTF-8", request.getParameterMap())
              : handler.handleGetRequest(uri, request.getPathInfo(), request.getParameterMap());
    } catch (EmptyResponseException | RuntimeException e) {
      answer = handler.handleThrowable(e);
    }
    response.setContentType("application/json");
    answer.writeJSONString(response.getWriter());
  }

  @Override
  public void destroy() {
    agents.values().forEach(agent -> agent.services().stop());
  }
}
