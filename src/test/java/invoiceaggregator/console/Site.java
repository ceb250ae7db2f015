package invoiceaggregator.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.console.ConsoleSettings.User;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;

/** A real server with the service's paths, each of which answers with the name of its caller. */
final class Site implements AutoCloseable {
  static final User ADMIN = new User("admin", "pässword:of-admin", false);
  static final User AUDITOR = new User("auditor", "password-of-auditor", true);
  static final String TOKEN = "token-for-intake";
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final WebServer server;
  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);

  Site() {
    this(new ConsoleSettings(true, "127.0.0.1", 0, null, List.of(ADMIN, AUDITOR), null));
  }

  Site(ConsoleSettings settings) {
    server = new WebServer(settings, now::get);
    server.mount("/health", Access.OPEN, new Who());
    server.mount("/callbacks/*", Access.OPEN, new Who());
    server.mount("/metrics", Access.LOGIN, new Who());
    server.mount("/api/*", Access.LOGIN, new Who());
    server.mount("/api/entries", Access.bearerOrLogin(TOKEN), new Who());
    server.start();
  }

  static String[] basic(User user) {
    String pair = user.name() + ":" + user.password();
    return new String[] {
      "Authorization", "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8))
    };
  }

  static String setCookie(HttpResponse<?> response, String purpose) {
    return response.headers().allValues("Set-Cookie").stream()
        .filter(cookie -> cookie.startsWith("invoices-" + purpose))
        .findFirst()
        .orElseThrow();
  }

  static String[] cookie(HttpResponse<?> response, String purpose) {
    return new String[] {"Cookie", setCookie(response, purpose).replaceFirst(";.*", "")};
  }

  void advance(Duration time) {
    now.updateAndGet(instant -> instant.plus(time));
  }

  HttpResponse<String> logIn(User user, String... headers) {
    return send(
        "POST",
        "/hawtio/auth/login",
        "{\"username\": \"%s\", \"password\": \"%s\"}".formatted(user.name(), user.password()),
        headers);
  }

  HttpResponse<String> get(String path, String... headers) {
    return send("GET", path, "", headers);
  }

  HttpResponse<String> post(String path, String... headers) {
    return send("POST", path, "", headers);
  }

  HttpResponse<String> send(String method, String path, String body, String... headers) {
    var request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + server.port() + path))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    for (int i = 0; i < headers.length; i += 2) {
      request.header(headers[i], headers[i + 1]);
    }
    try {
      return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    server.close();
  }

  private static final class Who extends HttpServlet {
    private static final long serialVersionUID = 1;

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
        throws IOException {
      if ("/broken".equals(request.getPathInfo())) {
        throw new IOException("an inner detail");
      }
      response.getWriter().write(WebServer.user(request));
    }
  }
}
