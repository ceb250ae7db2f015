package invoiceaggregator.console;

import static invoiceaggregator.console.Site.ADMIN;
import static invoiceaggregator.console.Site.AUDITOR;
import static invoiceaggregator.console.Site.basic;
import static invoiceaggregator.console.Site.cookie;
import static invoiceaggregator.console.Site.setCookie;
import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.console.ConsoleSettings.User;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class LoginTest {
  private static final User GUESSER = new User("admin", "a guess", false);
  private static final String[] BEARER = {"Authorization", "Bearer " + Site.TOKEN};

  @AutoClose private final Site site = new Site();

  @Test
  void withoutALoginOnlyOpenPathsAndTheLoginPageAnswer() {
    for (String path :
        List.of("/health", "/callbacks/7", "/hawtio/login", "/hawtio/hawtconfig.json")) {
      assertThat(site.get(path).statusCode()).as(path).isEqualTo(200);
    }
    for (String path :
        List.of(
            "/metrics",
            "/api",
            "/api/status",
            "/api/entries",
            "/hawtio/user",
            "/hawtio/jolokia",
            "/hawtio/jolokia/list",
            "/hawtio/plugin",
            "/hawtio/plugin/invoices.js",
            "/callbacks/../api/status",
            "/%61pi/status",
            "/metrics;a=b")) {
      assertThat(site.get(path).statusCode()).as(path).isEqualTo(401);
      assertThat(site.post(path).statusCode()).as(path).isEqualTo(401);
    }
  }

  @Test
  void thereIsNoProxyAndNoOtherFileIsServed() {
    assertThat(site.get("/hawtio/proxy/enabled").body()).isEqualTo("false");
    String ourOwnHealth = "/hawtio/proxy/http/127.0.0.1/" + site.server.port() + "/health";
    for (String path :
        List.of(
            ourOwnHealth,
            "/hawtio/jolokia-access.xml",
            "/hawtio/static/",
            "/hawtio/static/%2e%2e/%2e%2e/hawtconfig.json",
            "/hawtio/..%2fhawtconfig.json")) {
      assertThat(site.get(path, basic(ADMIN)).statusCode()).as(path).isIn(400, 404);
    }
  }

  @Test
  void scriptsAreAskedForAPasswordAndBrowsersAreNot() {
    assertThat(site.get("/metrics").headers().firstValue("WWW-Authenticate").orElseThrow())
        .startsWith("Basic ");
    assertThat(
            site.get("/api/status", "Sec-Fetch-Site", "same-origin")
                .headers()
                .firstValue("WWW-Authenticate"))
        .isEmpty();
  }

  @Test
  void basicAuthenticationNamesTheUserAndMakesNoSession() {
    var answer = site.post("/api/flush", basic(ADMIN));
    assertThat(answer.body()).isEqualTo("admin");
    assertThat(answer.headers().allValues("Set-Cookie")).isEmpty();
    for (String wrong :
        List.of(basic(GUESSER)[1], "Basic !", "Basic YWRtaW4=", "Basic YWRtaW46", "Basic")) {
      assertThat(site.get("/metrics", "Authorization", wrong).statusCode())
          .as(wrong)
          .isEqualTo(401);
    }
  }

  @Test
  void aSessionLastsUntilTheLogout() {
    var login = site.logIn(ADMIN);
    assertThat(setCookie(login, "session")).contains("HttpOnly", "SameSite=Strict");
    String[] session = cookie(login, "session");
    assertThat(site.post("/api/flush", session).body()).isEqualTo("admin");
    assertThat(site.get("/hawtio/auth/logout", session).headers().firstValue("Location"))
        .hasValue("/hawtio/login");
    assertThat(site.get("/api/status", session).statusCode()).isEqualTo(401);
  }

  @Test
  void aSessionEndsAfterTwelveHoursOrAtTheNextLogin() {
    String[] first = cookie(site.logIn(AUDITOR), "session");
    String[] second = cookie(site.logIn(ADMIN, first), "session");
    assertThat(site.get("/api/status", first).statusCode()).isEqualTo(401);
    assertThat(site.get("/api/status", second).body()).isEqualTo("admin");
    site.advance(Duration.ofHours(12));
    assertThat(site.get("/api/status", second).statusCode()).isEqualTo(401);
  }

  @Test
  void aBadLoginMakesNoSession() {
    assertThat(site.logIn(GUESSER).headers().allValues("Set-Cookie")).isEmpty();
    assertThat(site.post("/hawtio/auth/login").statusCode()).isEqualTo(401);
    assertThat(site.send("POST", "/hawtio/auth/login", "{\"username").statusCode()).isEqualTo(400);
  }

  @Test
  void aReadOnlyUserMayOnlyGet() {
    for (String[] login : List.of(basic(AUDITOR), cookie(site.logIn(AUDITOR), "session"))) {
      assertThat(site.get("/api/status", login).body()).isEqualTo("auditor");
      assertThat(site.post("/api/flush", login).statusCode()).isEqualTo(403);
      assertThat(site.post("/api/entries", login).statusCode()).isEqualTo(403);
    }
  }

  @Test
  void theIntakeTokenPostsEntriesAndNothingElse() {
    assertThat(site.post("/api/entries", BEARER).body()).isEqualTo("intake-token");
    assertThat(site.post("/api/entries", basic(ADMIN)).body()).isEqualTo("admin");
    assertThat(site.get("/api/entries", BEARER).statusCode()).isEqualTo(401);
    for (String path : List.of("/api/entries/1", "/api/flush", "/metrics", "/hawtio/jolokia")) {
      assertThat(site.post(path, BEARER).statusCode()).as(path).isEqualTo(401);
    }
    for (int i = 0; i < 5; i++) {
      assertThat(site.post("/api/entries", "Authorization", "Bearer " + i).statusCode())
          .isEqualTo(401);
    }
    assertThat(site.post("/api/entries", BEARER).statusCode()).isEqualTo(429);
  }

  @Test
  void onlyGetHeadAndPostAreServed() {
    for (String method : List.of("OPTIONS", "TRACE", "PUT", "DELETE")) {
      for (String path : List.of("/health", "/api/status", "/hawtio/jolokia")) {
        assertThat(site.send(method, path, "", basic(ADMIN)).statusCode()).isEqualTo(405);
      }
    }
  }

  @Test
  void guessesByFormAndByBasicShareOneWaitOfAtMostThirtySeconds() {
    for (int i = 0; i < 5; i++) {
      var answer = i % 2 == 0 ? site.logIn(GUESSER) : site.get("/metrics", basic(GUESSER));
      assertThat(answer.statusCode()).isEqualTo(401);
    }
    for (int wait : new int[] {2, 4, 8, 16, 30, 30}) {
      // Even the right password waits, or the answer would tell a guesser that it is right.
      for (HttpResponse<String> answer :
          List.of(site.logIn(ADMIN), site.get("/metrics", basic(ADMIN)))) {
        assertThat(answer.statusCode()).isEqualTo(429);
        assertThat(answer.headers().firstValueAsLong("Retry-After")).hasValue(wait);
      }
      site.advance(Duration.ofSeconds(wait));
      assertThat(site.logIn(GUESSER).statusCode()).isEqualTo(401);
    }
    site.advance(Duration.ofSeconds(30));
    assertThat(site.logIn(ADMIN).statusCode()).isEqualTo(200);
  }

  @Test
  void guessesStopNeitherSessionsNorKnownBrowsersNorOtherUsers() {
    var earlier = site.logIn(ADMIN);
    var auditors = site.logIn(AUDITOR);
    for (int i = 0; i < 5; i++) {
      site.logIn(GUESSER);
    }
    assertThat(site.logIn(ADMIN, cookie(auditors, "browser")).statusCode()).isEqualTo(429);
    assertThat(site.logIn(ADMIN, cookie(earlier, "browser")).statusCode()).isEqualTo(200);
    assertThat(site.get("/api/status", cookie(earlier, "session")).statusCode()).isEqualTo(200);
    assertThat(site.get("/metrics", basic(AUDITOR)).statusCode()).isEqualTo(200);
  }

  @Test
  void otherSitesCanChangeNothing() {
    String session = cookie(site.logIn(ADMIN), "session")[1];
    for (String[] foreign :
        new String[][] {
          {"Origin", "https://other.example"},
          {"Origin", "null"},
          {"Origin", "http://127.0.0.1:1"},
          {"Sec-Fetch-Site", "cross-site"},
          {"Sec-Fetch-Site", "same-site"}
        }) {
      for (String path :
          List.of("/api/flush", "/api/entries", "/hawtio/jolokia", "/hawtio/auth/logout")) {
        assertThat(site.post(path, "Cookie", session, foreign[0], foreign[1]).statusCode())
            .as("%s from %s", path, foreign[1])
            .isEqualTo(403);
      }
      assertThat(site.logIn(ADMIN, foreign).statusCode()).isEqualTo(403);
    }
    assertThat(site.post("/api/flush", "Cookie", session, "Origin", site.server.url()).statusCode())
        .isEqualTo(200);
  }

  @Test
  void behindAProxyThePublicUrlIsOurOwnSite() {
    try (var proxied =
        new Site(
            new ConsoleSettings(
                true, "127.0.0.1", 0, "https://invoices.example:443/", List.of(ADMIN), null))) {
      assertThat(proxied.server.url()).isEqualTo("https://invoices.example:443");
      assertThat(setCookie(proxied.logIn(ADMIN, "Origin", "https://invoices.example"), "session"))
          .contains("Secure");
      assertThat(proxied.logIn(ADMIN, "Origin", "http://invoices.example").statusCode())
          .isEqualTo(403);
    }
  }
}
