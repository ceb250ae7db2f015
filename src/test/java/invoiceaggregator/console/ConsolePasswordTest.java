package invoiceaggregator.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsolePasswordTest {
  @TempDir Path home;

  /** A node that starts. */
  static final class Node {
    public static void main(String[] arguments) {
      System.out.print(ConsolePassword.readOrCreate(Path.of(arguments[0])));
    }
  }

  @Test
  void nodesThatStartTogetherAgreeOnOnePrivatePassword() throws Exception {
    Path file = home.resolve("data/console-password");
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    var nodes = new ArrayList<Process>();
    for (int i = 0; i < 3; i++) {
      nodes.add(
          new ProcessBuilder(
                  java,
                  "-cp",
                  System.getProperty("java.class.path"),
                  Node.class.getName(),
                  file.toString())
              .start());
    }
    for (Process node : nodes) {
      assertThat(new String(node.getInputStream().readAllBytes(), UTF_8))
          .hasSize(32)
          .isEqualTo(Files.readString(file).strip());
    }
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void keepsAnEditedPasswordAndReplacesAnEmptyOne() throws Exception {
    Path file = Files.writeString(home.resolve("console-password"), "my own\n");
    assertThat(ConsolePassword.readOrCreate(file)).isEqualTo("my own");
    Files.writeString(file, "\n");
    assertThat(ConsolePassword.readOrCreate(file))
        .hasSize(32)
        .isEqualTo(Files.readString(file).strip());
  }
}
