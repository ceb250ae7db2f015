package invoiceaggregator.console;

import invoiceaggregator.console.ConsoleSettings.User;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stands before every servlet, and lets through what that servlet's {@link Access} allows. */
final class Guard extends HttpFilter {
  private static final long serialVersionUID = 1;
  private static final String USER = User.class.getName();
  private static final Set<String> METHODS = Set.of("GET", "HEAD", "POST");
  private static final Map<String, String> HEADERS =
      Map.of(
          // Hawtio adds its style sheets by script and has its icons in data URLs.
          "Content-Security-Policy",
              "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; font-src 'self' data:; object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'",
          "X-Content-Type-Options", "nosniff",
          "X-Frame-Options", "DENY",
          "Referrer-Policy", "same-origin",
          "Cross-Origin-Resource-Policy", "same-origin",
          "Cache-Control", "no-store");

  private final transient Map<String, Access> accessByServlet;
  private final transient Logins logins;
  private final transient CrossSite crossSite;

  Guard(Map<String, Access> accessByServlet, Logins logins, CrossSite crossSite) {
    this.accessByServlet = accessByServlet;
    this.logins = logins;
    this.crossSite = crossSite;
  }

  /** The user whom the guard let through; null on an open path. */
  static @Nullable User user(HttpServletRequest request) {
    return (User) request.getAttribute(USER);
  }

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    HEADERS.forEach(response::setHeader);
    try {
      admit(request);
      chain.doFilter(request, response);
    } catch (Refusal refusal) {
      refusal.send(response);
    }
  }

  private void admit(HttpServletRequest request) {
    if (!METHODS.contains(request.getMethod())) {
      throw new Refusal(
          405, "Use GET to read and POST to change.", Map.of("Allow", "GET, HEAD, POST"));
    }
    // Asking which servlet was chosen leaves no second reading of the path to disagree with
    // Jetty's.
    Access access = accessByServlet.get(request.getHttpServletMapping().getServletName());
    if (access == null) {
      throw new Refusal(404, "Not found.");
    }
    if (access == Access.OPEN) {
      return;
    }
    boolean post = request.getMethod().equals("POST");
    if (post) {
      crossSite.refuse(request);
    }
    User user = logins.bySession(request);
    if (user == null) {
      user = logins.byBasic(request);
    }
    if (user == null && post && access.token != null) {
      user = logins.byToken(request, access.token);
    }
    if (user == null) {
      throw new Refusal(
          401,
          "Log in first.",
          fromBrowser(request)
              ? Map.of()
              : Map.of("WWW-Authenticate", "Basic realm=\"invoices\", charset=\"UTF-8\""));
    }
    if (post && user.readOnly() && access != Access.ANY_USER) {
      throw new Refusal(403, "This user is read-only.");
    }
    request.setAttribute(USER, user);
  }

  /** A challenge makes a browser ask for the password itself, and keep it after the logout. */
  private static boolean fromBrowser(HttpServletRequest request) {
    return request.getHeader("Sec-Fetch-Site") != null
        || request.getHeader("Referer") != null
        || Objects.toString(request.getHeader("User-Agent")).startsWith("Mozilla/");
  }
}
