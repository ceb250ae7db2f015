package invoiceaggregator.cli;

import com.fasterxml.jackson.core.JsonGenerator;
import invoiceaggregator.app.Settings;
import invoiceaggregator.ingest.FileNames;
import invoiceaggregator.input.BadBatchException;
import invoiceaggregator.input.BatchFile;
import invoiceaggregator.input.Reading;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.PlainText;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.operations.Check;
import invoiceaggregator.operations.CheckText;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "check", description = "Shows how a file would be read, and stores nothing.")
final class CheckCommand extends HomeCommand {
  @Parameters(paramLabel = "FILE", description = "A file in any input format.")
  @SuppressWarnings("NullAway.Init") // picocli sets it.
  Path file;

  @Option(names = "--json", description = "Prints the result as JSON.")
  boolean json;

  @Option(
      names = "--entries",
      description =
          "Prints each readable entry as a line of JSON, and the problems to standard error.")
  boolean entries;

  @Override
  public Integer call() throws IOException {
    Settings settings = settings();
    if (!Files.isRegularFile(file)) {
      throw new SettingException(
          file + (Files.exists(file) ? " is not a regular file" : " does not exist"));
    }
    BatchFile batch = new BatchFile(Arguments.nameable(file), Files.size(file), FileNames.of(file));
    Reading reading = settings.reading(batch.name());
    String route = reading.route();
    if (route != null) {
      throw new SettingException(
          batch.name() + " is read by the route " + route + ", and check runs no routes");
    }
    PrintWriter err = spec.commandLine().getErr();
    try {
      Check check = Check.of(batch, reading, entry -> print(entry, batch.name()));
      if (entries) {
        CheckText.printFindings(check, err);
      } else if (json) {
        printJson(check);
      } else {
        CheckText.print(check, out());
      }
      return check.problems() == 0 ? Exit.FINE : Exit.NEEDS_A_PERSON;
    } catch (BadBatchException e) {
      String message = String.valueOf(e.getMessage());
      if (json && !entries) {
        printJson(Map.of("error", message));
      }
      err.println(PlainText.of(message));
      return Exit.FAILED;
    }
  }

  private void print(Entry entry, String batch) {
    if (entries) {
      out().println(Json.compact(Check.document(entry, batch)));
    }
  }

  private void printJson(Object document) throws IOException {
    try (JsonGenerator generator = Json.FACTORY.createGenerator(out())) {
      Json.write(generator.useDefaultPrettyPrinter(), document);
    }
    out().println();
  }
}
