package invoiceaggregator.shipping;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Jar;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Workload;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The jar alone, away from the checkout, on each Java here and in the barest locale. */
class AnywhereIT {
  private static final Path JVMS = Path.of("/usr/lib/jvm");
  private static final String UTF_8_NAME = "M%C3%A4rz%20%E8%AB%8B%E6%B1%82.csv";
  private static final String LATIN_1_NAME = "M%E4rz.csv";

  @TempDir Path folder;

  static Set<Path> javas() throws IOException {
    Set<Path> javas = new TreeSet<>();
    javas.add(Path.of(System.getProperty("java.home"), "bin", "java").toRealPath());
    for (File jvm : Objects.requireNonNullElse(JVMS.toFile().listFiles(), new File[0])) {
      Path release = jvm.toPath().resolve("release");
      if (Files.exists(release)
          && Pattern.compile("JAVA_VERSION=\"(1[7-9]|[2-9]\\d)")
              .matcher(Files.readString(release))
              .find()) {
        javas.add(jvm.toPath().resolve("bin/java").toRealPath());
      }
    }
    return javas;
  }

  @ParameterizedTest
  @MethodSource("javas")
  void theMainJobRunsInTheCurrentFolderWithoutAWarning(Path java) throws IOException {
    Path home = Files.createDirectories(folder.resolve("our home (2027) #1 & 100%"));
    Path inbox = home.resolve("inbox");
    var expected = Workload.of(300, 5).withFiles(3).writeTo(inbox);
    Files.move(inbox.resolve("invoices-1-00000.csv"), named(inbox, UTF_8_NAME));
    Files.move(inbox.resolve("invoices-1-00001.csv"), named(inbox, LATIN_1_NAME));

    try (Receiver receiver = Receiver.start()) {
      Jar.Result result =
          jar(java)
              .through("env", "-C", home.toString())
              .environment("INVOICES_DELIVERY_HTTP_URL", receiver.url())
              .environment("INVOICES_INBOX_SETTLE", "0")
              .runBare("run", "--once")
              .assertStatus(0);
      assertThat(result.stderr().lines()).allMatch(line -> line.matches("\\S+Z INFO .*"));
      Outbox.at(receiver).assertMatches(expected);
    }
    Outbox outbox = Outbox.in(home.resolve("outbox"));
    outbox.assertMatches(expected);
    assertThat(outbox.documents().toString()).contains("März 請求.csv");
    assertThat(named(home.resolve("archive"), UTF_8_NAME)).exists();
  }

  @ParameterizedTest
  @MethodSource("javas")
  void theConsoleStartsAndStopsWithoutAWarning(Path java) throws IOException {
    try (Jar.Running service = jar(java).start("run").awaitLog("Started")) {
      assertThat(service.terminate().assertStatus(0).stderr().lines())
          .allMatch(line -> line.matches("\\S+Z INFO .*"));
    }
  }

  @ParameterizedTest
  @MethodSource("javas")
  void checkFindsAFileWhateverItsName(Path java) throws IOException {
    Files.writeString(named(folder, UTF_8_NAME), "companyId,amount\nC1,1.00\n");
    Files.copy(Path.of("samples/purchases.xlsx"), named(folder, "M%E4rz.xlsx"));

    Jar.Result text =
        withLast(java, "M\\303\\244rz \\350\\253\\213\\346\\261\\202.csv")
            .runBare("check", "--entries");
    assertThat(text.assertStatus(0).json().at("/source/batch").asText()).isEqualTo("März 請求.csv");
    Jar.Result workbook = withLast(java, "M\\344rz.xlsx").runBare("check", "--json");
    assertThat(workbook.assertStatus(0).json().get("entries").asInt()).isPositive();
  }

  @Test
  void aHomeThatTheLocaleCannotNameIsRefusedWithAdvice() throws IOException {
    Files.createDirectory(named(folder, "B%C3%BCro"));
    Jar.Result result =
        withLast(javas().iterator().next(), "B\\303\\274ro").runBare("status", "--home");
    assertThat(result.assertStatus(2).stderr()).contains("LC_ALL=C.UTF-8");
  }

  private Jar jar(Path java) throws IOException {
    Path copy = folder.resolve("copy.jar");
    if (!Files.exists(copy)) {
      Files.copy(Jar.FILE, copy);
    }
    return Jar.in(folder).file(copy).java(java).environment("LC_ALL", "C").environment("LANG", "C");
  }

  /** A shell adds the last argument, since this JVM could not pass on its bytes. */
  private Jar withLast(Path java, String octal) throws IOException {
    return jar(java)
        .through(
            "env", "-C", folder.toString(), "sh", "-c", "exec \"$@\" \"$(printf \"$0\")\"", octal);
  }

  private static Path named(Path folder, String escaped) {
    return Path.of(URI.create(folder.toUri() + escaped));
  }
}
