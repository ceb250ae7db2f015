package invoiceaggregator.cli;

import invoiceaggregator.app.Settings;
import invoiceaggregator.app.Shipped;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import picocli.CommandLine.Command;

@Command(
    name = "init",
    description = "Writes the default settings and routes into the home, to edit.")
final class InitCommand extends HomeCommand {
  @Override
  public Integer call() throws IOException {
    Settings settings = settings();
    write(settings.home(), Shipped.SETTINGS);
    for (String route : Shipped.list("routes")) {
      write(settings.home(), "routes/" + route);
    }
    Files.createDirectories(settings.path("inbox.directory"));
    return Exit.FINE;
  }

  private void write(Path home, String name) throws IOException {
    Path file = home.resolve(name);
    if (Files.exists(file)) {
      out().println("kept  " + file);
    } else {
      Files.createDirectories(Objects.requireNonNull(file.getParent()));
      Files.write(file, Shipped.read(name));
      out().println("wrote " + file);
    }
  }
}
