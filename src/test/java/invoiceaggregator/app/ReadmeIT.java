package invoiceaggregator.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Outbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the README's commands as they are written, on the jar that this build has made. */
class ReadmeIT {
  @TempDir Path folder;

  @Test
  void theFirstCommandRunsTheDemo() throws Exception {
    String command = blocks().get(0);
    assertThat(command).startsWith("mvn ").contains(" package && ");

    String output = run(command.substring(command.indexOf("&&") + 2));

    assertThat(output).containsPattern("aggregated +14 +EUR 5919.31, GBP 1698.45, USD 1398.00");
  }

  @Test
  void ciRunsTheSecondCommand() throws IOException {
    assertThat(Files.readString(Path.of(".ci/run")).replace("mvn -B", "mvn"))
        .contains(blocks().get(1).strip());
  }

  @Test
  void theWalkThroughDeliversASample() throws Exception {
    run(blocks().get(2));

    assertThat(Outbox.in(folder.resolve("invoices/outbox")).size()).isPositive();
  }

  private static List<String> blocks() throws IOException {
    return Pattern.compile("(?s)```sh\n(.*?)```")
        .matcher(Files.readString(Path.of("README.md")))
        .results()
        .map(block -> block.group(1))
        .toList();
  }

  private String run(String script) throws Exception {
    for (String shipped : List.of("target", "samples")) {
      Files.createSymbolicLink(folder.resolve(shipped), Path.of(shipped).toAbsolutePath());
    }
    ProcessBuilder shell =
        new ProcessBuilder("sh", "-ec", script)
            .directory(folder.toFile())
            .redirectErrorStream(true);
    shell
        .environment()
        .put("JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1 -Djava.io.tmpdir=" + folder);
    Process process = shell.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
