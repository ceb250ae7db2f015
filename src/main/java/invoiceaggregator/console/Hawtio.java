package invoiceaggregator.console;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import invoiceaggregator.console.WebServer.Mount;
import invoiceaggregator.model.Json;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Serves Hawtio's pages and answers what they ask of their server. Hawtio's own servlets are left
 * out: they bring a proxy, and a second login that knows no read-only users.
 */
final class Hawtio {
  private static final int MAX_LOGIN_BYTES = 4096;
  private static final String PLUGINS =
      """
      [{"url": "plugin", "scope": "invoices", "module": "./plugin"}]""";

  /** Paths that the page routes by itself, and for which it shows the login form if need be. */
  private static final Pattern VIEW =
      Pattern.compile("/|/(login|invoices|camel|jmx|runtime|help|preferences)(/.*)?");

  private static final Pattern FILE =
      Pattern.compile("(?!.*\\.\\.)[\\w/.-]+\\.(js|css|json|html|svg|png|jpg|ico|woff2?|ttf)");

  private final Logins logins;
  private final CrossSite crossSite;

  private Hawtio(Logins logins, CrossSite crossSite) {
    this.logins = logins;
    this.crossSite = crossSite;
  }

  static List<Mount> mounts(Logins logins, CrossSite crossSite) {
    var hawtio = new Hawtio(logins, crossSite);
    return List.of(
        get("", Access.OPEN, (request, response) -> response.sendRedirect("/hawtio/")),
        get("/hawtio/*", Access.OPEN, hawtio::page),
        get(
            "/hawtio/hawtconfig.json",
            Access.OPEN,
            (request, response) -> file("/hawtconfig.json", request, response)),
        // The login page asks for these before it shows its form.
        get("/hawtio/keycloak/enabled", Access.OPEN, json("false")),
        get("/hawtio/proxy/enabled", Access.OPEN, json("false")),
        get("/hawtio/auth/config/*", Access.OPEN, json("{}")),
        new Mount("/hawtio/auth/login", Access.OPEN, new Answering(List.of("POST"), hawtio::logIn)),
        // Hawtio logs out by following a link.
        new Mount(
            "/hawtio/auth/logout",
            Access.OPEN,
            new Answering(List.of("GET", "POST"), hawtio::logOut)),
        get(
            "/hawtio/user",
            Access.LOGIN,
            (request, response) -> JsonReply.send(response, 200, WebServer.user(request))),
        get("/hawtio/plugin/*", Access.LOGIN, Hawtio::plugin),
        new Mount("/hawtio/jolokia/*", Access.ANY_USER, new JolokiaServlet()));
  }

  private void page(HttpServletRequest request, HttpServletResponse response) throws IOException {
    String path = Objects.requireNonNullElse(request.getPathInfo(), "/");
    if (path.equals("/") && logins.bySession(request) != null) {
      // Left to itself, Hawtio lands on whichever of its plugins is ready first.
      response.sendRedirect("/hawtio/invoices");
    } else {
      file("/web" + (VIEW.matcher(path).matches() ? "/index.html" : path), request, response);
    }
  }

  private static void plugin(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    if (request.getPathInfo() == null) {
      json(PLUGINS).send(request, response);
    } else {
      file("/plugin" + request.getPathInfo(), request, response);
    }
  }

  private void logIn(HttpServletRequest request, HttpServletResponse response) throws IOException {
    crossSite.refuse(request);
    JsonNode form;
    try {
      form = new ObjectMapper().readTree(request.getInputStream().readNBytes(MAX_LOGIN_BYTES));
    } catch (JacksonException e) {
      throw new Refusal(
          400,
          "Send username and password as a JSON object of at most " + MAX_LOGIN_BYTES + " bytes.");
    }
    logins.logIn(request, response, form.path("username").asText(), form.path("password").asText());
    json("{}").send(request, response);
  }

  private void logOut(HttpServletRequest request, HttpServletResponse response) throws IOException {
    crossSite.refuse(request);
    logins.logOut(request);
    response.sendRedirect("/hawtio/login");
  }

  private static void file(String path, HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    try (InputStream file =
        FILE.matcher(path).matches() ? Hawtio.class.getResourceAsStream("/hawtio" + path) : null) {
      if (file == null) {
        throw new Refusal(404, "Not found.");
      }
      if (path.startsWith("/web/static/")) {
        // These have a hash of their content in their names.
        response.setHeader("Cache-Control", "max-age=31536000, immutable");
      }
      response.setContentType(request.getServletContext().getMimeType(path));
      file.transferTo(response.getOutputStream());
    }
  }

  private static Answer json(String body) {
    return (request, response) -> JsonReply.send(response, 200, Json.raw(body));
  }

  private static Mount get(String pathSpec, Access access, Answer answer) {
    return new Mount(pathSpec, access, new Answering(List.of("GET", "HEAD"), answer));
  }

  private interface Answer {
    void send(HttpServletRequest request, HttpServletResponse response) throws IOException;
  }

  private static final class Answering extends HttpServlet {
    private static final long serialVersionUID = 1;

    private final transient List<String> methods;
    private final transient Answer answer;

    Answering(List<String> methods, Answer answer) {
      this.methods = methods;
      this.answer = answer;
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      if (!methods.contains(request.getMethod())) {
        throw new Refusal(
            405, "Use " + methods.get(0) + ".", Map.of("Allow", String.join(", ", methods)));
      }
      answer.send(request, response);
    }
  }
}
