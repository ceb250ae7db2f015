package invoiceaggregator.testing;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Installs the files of routes/examples as their comments tell a user to. */
public final class Examples {
  private Examples() {}

  public static void copy(Home home, String example, String as) {
    home.addRoute(as, Programs.read(Path.of("routes", "examples", example)));
  }

  /** Writes the user's own settings, each as {@code key=value}. */
  public static void set(Home home, String... lines) {
    Unchecked.get(
        () ->
            Files.write(
                Files.createDirectories(home.folder.resolve("config"))
                    .resolve("application.properties"),
                List.of(lines)));
  }
}
