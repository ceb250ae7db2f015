package invoiceaggregator.cli;

import invoiceaggregator.app.Backups;
import invoiceaggregator.model.PlainText;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "backup",
    description = "Takes a consistent copy of an SQLite store, even while the service runs.")
final class BackupCommand extends HomeCommand {
  @Parameters(paramLabel = "FILE", description = "The copy. It must not exist yet.")
  @SuppressWarnings("NullAway.Init") // picocli sets it.
  Path file;

  @Override
  public Integer call() throws IOException {
    long bytes = Backups.write(settings(), file).bytes();
    out().println(PlainText.of("Wrote " + file + ", " + bytes + " bytes"));
    return Exit.FINE;
  }
}
