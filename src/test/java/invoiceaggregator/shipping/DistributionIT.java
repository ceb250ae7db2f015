package invoiceaggregator.shipping;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Programs;
import invoiceaggregator.testing.Workload;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@EnabledIfSystemProperty(
    named = "distribution",
    matches = ".+",
    disabledReason = "-Dquick builds no archive")
class DistributionIT {
  @TempDir static Path folder;
  private static Path root;

  @BeforeAll
  static void unpack() throws IOException {
    root = Files.createDirectory(folder.resolve("with a space"));
    Programs.run(
        List.of(
            "tar",
            "-xzf",
            System.getProperty("distribution"),
            "--strip-components=1",
            "-C",
            root.toString()));
  }

  @Test
  void itHoldsWhatTheManualSays() {
    assertThat(root.resolve("config/application.properties"))
        .hasSameTextualContentAs(Path.of("config/application.properties"));
    assertThat(root.resolve("routes/intake.camel.yaml")).exists();
    assertThat(root.resolve("LICENSE")).exists();
    assertThat(root.resolve("systemd/invoice-aggregator.service"))
        .content()
        .contains("/bin/invoice-aggregator run");
    assertThat(root.resolve("THIRD-PARTY.txt"))
        .content(UTF_8)
        .contains("org.apache.camel:camel-main", "org.xerial:sqlite-jdbc", "Hawtio")
        .doesNotContain("junit");
    assertThat(root.resolve("licenses/camel-main/META-INF/NOTICE.txt")).exists();
  }

  @Test
  void theLauncherWorksThroughALinkAndPassesSigtermOn() throws Exception {
    Path link =
        Files.createSymbolicLink(folder.resolve("link"), root.resolve("bin/invoice-aggregator"));
    assertThat(Programs.run(List.of(link.toString(), "--version")))
        .matches("invoice-aggregator \\d+\\.\\d+\\.\\d+\\S*\\n");

    Path home = Files.createDirectory(Path.of(URI.create(folder.toUri() + "B%C3%BCro")));
    var expected = Workload.of(100, 3).writeTo(home.resolve("inbox"));
    Path log = folder.resolve("log");
    var builder = new ProcessBuilder("sh", "-c", "cd B*ro && exec \"$0\" run", link.toString());
    builder.directory(folder.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
    builder.environment().keySet().retainAll(Set.of("PATH"));
    builder
        .environment()
        .putAll(
            Map.of(
                "JAVA_HOME", System.getProperty("java.home"),
                "JAVA_OPTS", "-XX:+UseSerialGC -XX:TieredStopAtLevel=1",
                "INVOICES_CONSOLE_ENABLED", "false",
                "INVOICES_INBOX_SETTLE", "0",
                "INVOICES_COMPLETION_TIMEOUT", "200ms"));
    Process service = builder.start();
    try {
      Home.await().untilAsserted(() -> Outbox.in(home.resolve("outbox")).assertMatches(expected));
      service.destroy();
      Home.await().until(() -> !service.isAlive());
      assertThat(service.exitValue()).isZero();
      assertThat(log).content(UTF_8).contains("Büro", "Stopped");
    } finally {
      service.destroyForcibly();
    }
  }
}
