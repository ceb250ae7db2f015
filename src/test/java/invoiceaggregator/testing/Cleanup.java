package invoiceaggregator.testing;

import java.io.File;
import java.lang.ProcessBuilder.Redirect;
import java.util.List;

/**
 * A shell script that runs on request, or else when this JVM ends. It waits for a pipe from the JVM
 * to close, so unlike a shutdown hook it also runs after a halt or a SIGKILL.
 */
final class Cleanup {
  private final Process shell;

  Cleanup(String script, List<String> arguments) {
    var command =
        Programs.concat(
            List.of("sh", "-c", "trap '' HUP INT TERM; read -r _; " + script, "cleanup"),
            arguments.toArray(String[]::new));
    var builder =
        new ProcessBuilder(command)
            .directory(new File("/"))
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD);
    shell = Unchecked.get(builder::start);
  }

  void run() {
    Unchecked.get(
        () -> {
          shell.getOutputStream().close();
          return shell.waitFor();
        });
  }

  void cancel() {
    // Through the handle, since Process.destroy also closes the pipe.
    shell.toHandle().destroyForcibly();
  }
}
