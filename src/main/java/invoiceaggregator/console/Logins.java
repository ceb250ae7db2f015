package invoiceaggregator.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.console.ConsoleSettings.User;
import jakarta.servlet.SessionTrackingMode;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpSession;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.eclipse.jetty.ee10.servlet.SessionHandler;
import org.eclipse.jetty.http.HttpCookie;
import org.jspecify.annotations.Nullable;

/** Finds out who is asking: by password, by token or by session. */
final class Logins {
  private static final Duration IDLE_LIMIT = Duration.ofMinutes(30);
  // An open page polls and so is never idle.
  private static final Duration SESSION_LIMIT = Duration.ofHours(12);
  private static final Duration BROWSER_MEMORY = Duration.ofDays(90);
  private static final String SESSION = Session.class.getName();

  private final Map<String, Account> accounts = new HashMap<>();
  private final InstantSource clock;
  private final Throttle throttle;
  private final boolean https;
  private final int port;

  /** A browser that has logged in keeps the mark, so that nobody else's guesses make it wait. */
  private record Account(User user, String browserMark) {}

  private record Session(User user, Instant end) {}

  Logins(ConsoleSettings settings, int port, InstantSource clock) {
    settings
        .users()
        .forEach(user -> accounts.put(user.name(), new Account(user, Secrets.random())));
    this.clock = clock;
    this.throttle = new Throttle(clock);
    this.https = settings.https();
    this.port = port;
  }

  SessionHandler sessionHandler() {
    var sessions = new SessionHandler();
    sessions.setSessionCookie(cookieName("session"));
    sessions.setSessionTrackingModes(Set.of(SessionTrackingMode.COOKIE));
    sessions.setHttpOnly(true);
    sessions.setSameSite(HttpCookie.SameSite.STRICT);
    sessions.setSecureCookies(https);
    sessions.setMaxInactiveInterval((int) IDLE_LIMIT.toSeconds());
    return sessions;
  }

  /** Browsers share cookies between the ports of a host, and two services may run on one. */
  private String cookieName(String purpose) {
    return "invoices-" + purpose + "-" + port;
  }

  void logIn(
      HttpServletRequest request, HttpServletResponse response, String name, String password) {
    Account account = check(request, name, password);
    if (account == null) {
      throw new Refusal(401, "Wrong user name or password.");
    }
    logOut(request);
    request
        .getSession()
        .setAttribute(SESSION, new Session(account.user(), clock.instant().plus(SESSION_LIMIT)));
    var mark = new Cookie(cookieName("browser"), account.browserMark());
    mark.setPath("/hawtio/auth/login");
    mark.setMaxAge((int) BROWSER_MEMORY.toSeconds());
    mark.setHttpOnly(true);
    mark.setSecure(https);
    mark.setAttribute("SameSite", "Strict");
    response.addCookie(mark);
  }

  void logOut(HttpServletRequest request) {
    HttpSession session = request.getSession(false);
    if (session != null) {
      session.invalidate();
    }
  }

  @Nullable User bySession(HttpServletRequest request) {
    HttpSession session = request.getSession(false);
    return session != null
            && session.getAttribute(SESSION) instanceof Session login
            && clock.instant().isBefore(login.end())
        ? login.user()
        : null;
  }

  @Nullable User byBasic(HttpServletRequest request) {
    String encoded = credentials(request, "Basic ");
    if (encoded == null) {
      return null;
    }
    String[] pair;
    try {
      pair = new String(Base64.getDecoder().decode(encoded), UTF_8).split(":", 2);
    } catch (IllegalArgumentException notBase64) {
      return null;
    }
    Account account = pair.length == 2 ? check(request, pair[0], pair[1]) : null;
    return account == null ? null : account.user();
  }

  @Nullable User byToken(HttpServletRequest request, String token) {
    String guess = credentials(request, "Bearer ");
    return guess != null
            && throttle.attempt(
                "a token at " + request.getRemoteAddr(), () -> Secrets.match(guess, token))
        ? new User("intake-token", token, false)
        : null;
  }

  private @Nullable Account check(HttpServletRequest request, String name, String password) {
    Account account = accounts.get(name);
    // Unknown names share one count, so they can neither fill the throttle nor reach the log.
    String client =
        account == null
            ? "an unknown user at " + request.getRemoteAddr()
            : "user "
                + name
                + (hasMark(request, account)
                    ? " in a known browser"
                    : " at " + request.getRemoteAddr());
    return throttle.attempt(
            client, () -> account != null && Secrets.match(password, account.user().password()))
        ? account
        : null;
  }

  private static boolean hasMark(HttpServletRequest request, Account account) {
    Cookie[] cookies = request.getCookies();
    return cookies != null
        && Arrays.stream(cookies)
            .anyMatch(cookie -> Secrets.match(cookie.getValue(), account.browserMark()));
  }

  private static @Nullable String credentials(HttpServletRequest request, String scheme) {
    String header = request.getHeader("Authorization");
    return header != null && header.regionMatches(true, 0, scheme, 0, scheme.length())
        ? header.substring(scheme.length()).strip()
        : null;
  }
}
