package invoiceaggregator.cli;

import invoiceaggregator.app.Settings;
import invoiceaggregator.app.Stores;
import invoiceaggregator.app.Upkeep;
import invoiceaggregator.model.Json;
import invoiceaggregator.operations.Purge;
import invoiceaggregator.store.Store;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "purge",
    description = "Applies retention now: removes what has been settled for long enough.")
final class PurgeCommand extends HomeCommand {
  @Option(names = "--json", description = "Prints the result as JSON.")
  boolean json;

  @Override
  public Integer call() throws IOException {
    Settings settings = settings();
    try (Store store = Stores.open(settings)) {
      Purge.Result result = Upkeep.purge(settings, store).finish();
      out().println(json ? Json.pretty(result.document()) : result);
    }
    return Exit.FINE;
  }
}
