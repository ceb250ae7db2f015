package invoiceaggregator.console;

import static invoiceaggregator.console.Site.ADMIN;
import static invoiceaggregator.console.Site.AUDITOR;
import static invoiceaggregator.console.Site.basic;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import invoiceaggregator.console.ConsoleSettings.Tls;
import invoiceaggregator.console.ConsoleSettings.User;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.testing.Ports;
import invoiceaggregator.testing.Programs;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WebServerTest {
  private static ConsoleSettings settings(int port, String publicUrl, Tls tls) {
    return new ConsoleSettings(true, "127.0.0.1", port, publicUrl, List.of(ADMIN), tls);
  }

  @Test
  void theRootLeadsToTheConsole() {
    try (var site = new Site()) {
      assertThat(site.get("/").headers().firstValue("Location")).hasValue("/hawtio/");
      assertThat(site.get("/hawtio/").body()).contains("<title>Hawtio</title>");
      assertThat(site.server.url()).isEqualTo("http://127.0.0.1:" + site.server.port());
    }
  }

  @Test
  void withTheConsoleOffOnlyWhatWasMountedAnswers() {
    try (var site =
        new Site(new ConsoleSettings(false, "127.0.0.1", 0, null, List.of(ADMIN), null))) {
      for (String path : List.of("/", "/hawtio/", "/hawtio/jolokia/version")) {
        assertThat(site.get(path, basic(ADMIN)).statusCode()).as(path).isEqualTo(404);
      }
      assertThat(site.get("/health").statusCode()).isEqualTo(200);
      assertThat(site.get("/metrics").statusCode()).isEqualTo(401);
      assertThat(site.get("/metrics", basic(ADMIN)).body()).isEqualTo("admin");
    }
  }

  @Test
  void answersCarrySecurityHeadersAndNameNoServer() {
    try (var site = new Site()) {
      for (String path : List.of("/hawtio/", "/health", "/api/status", "/nothing")) {
        var headers = site.get(path).headers();
        assertThat(headers.firstValue("Content-Security-Policy").orElseThrow())
            .contains("default-src 'self';", "frame-ancestors 'none'");
        assertThat(headers.firstValue("X-Content-Type-Options")).hasValue("nosniff");
        assertThat(headers.firstValue("Cache-Control")).hasValue("no-store");
        assertThat(headers.firstValue("Server")).isEmpty();
      }
    }
  }

  @Test
  void aFailureShowsNoDetail() {
    try (var site = new Site()) {
      var answer = site.get("/callbacks/broken");
      assertThat(answer.statusCode()).isEqualTo(500);
      assertThat(answer.body()).isEqualTo("Server Error\n");
    }
  }

  @Test
  void aPortInUseNamesTheSetting() {
    try (var site = new Site();
        var second = new WebServer(settings(site.server.port(), null, null))) {
      assertThatThrownBy(second::start)
          .isInstanceOf(SettingException.class)
          .hasMessageContainingAll("port " + site.server.port(), "in use", "invoices.console.port");
    }
  }

  @Test
  void closingBeforeTheStartLeavesThePortFree() {
    int port = Ports.free();
    var first = new WebServer(settings(port, null, null));
    assertThat(first.port()).isEqualTo(port);
    first.close();
    try (var site = new Site(settings(port, null, null))) {
      assertThat(site.get("/health").statusCode()).isEqualTo(200);
    }
  }

  @Test
  void servesTlsFromAKeystore(@TempDir Path directory) throws Exception {
    Path keystore = directory.resolve("console.p12");
    String keytool = Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
    Programs.run(
        List.of(
            keytool,
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=test",
            "-ext",
            "san=ip:127.0.0.1",
            "-storepass",
            "store-password",
            "-keystore",
            keystore.toString()));
    var trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(KeyStore.getInstance(keystore.toFile(), "store-password".toCharArray()));
    var tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);

    try (var site = new Site(settings(0, null, new Tls(keystore, "store-password")))) {
      var request =
          HttpRequest.newBuilder(URI.create(site.server.url() + "/metrics"))
              .headers(basic(ADMIN))
              .build();
      var answer =
          HttpClient.newBuilder()
              .sslContext(tls)
              .build()
              .send(request, HttpResponse.BodyHandlers.ofString());
      assertThat(answer.sslSession()).isPresent();
      assertThat(answer.body()).isEqualTo("admin");
    }
    for (Tls wrong :
        List.of(new Tls(keystore, "mistyped"), new Tls(directory.resolve("none"), "mistyped"))) {
      assertThatThrownBy(new WebServer(settings(0, null, wrong))::start)
          .isInstanceOf(SettingException.class)
          .hasMessageContaining(wrong.keystore().toString())
          .hasMessageNotContaining("mistyped");
    }
  }

  @Test
  void settingsShowNoSecret() {
    var settings =
        new ConsoleSettings(
            true,
            "::1",
            80,
            null,
            List.of(ADMIN, AUDITOR),
            new Tls(Path.of("k.p12"), "store-password"));
    assertThat(settings.toString())
        .contains("admin", "k.p12")
        .doesNotContain(ADMIN.password(), AUDITOR.password(), "store-password");
    assertThat(new WebServer(settings).url()).isEqualTo("https://[::1]:80");
  }

  @Test
  void wrongSettingsAreRefused() {
    assertThatThrownBy(() -> new User("admin", " ", false))
        .hasMessageContaining("needs a password");
    assertThatThrownBy(() -> new User("a:b", "x", false)).hasMessageContaining("colon");

    assertThatThrownBy(() -> settings(0, "https://a.example/b", null))
        .hasMessageContaining("no path");
    assertThatThrownBy(
            () -> new ConsoleSettings(true, "127.0.0.1", 0, null, List.of(ADMIN, ADMIN), null))
        .hasMessageContaining("twice");
  }
}
