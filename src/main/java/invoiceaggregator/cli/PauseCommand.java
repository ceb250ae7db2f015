package invoiceaggregator.cli;

import invoiceaggregator.operations.Steering;
import invoiceaggregator.store.Store;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "pause", description = "Stops intake, or deliveries, until `resume`.")
final class PauseCommand extends StoreCommand {
  @Option(names = "--deliveries", description = "Stops deliveries instead of intake.")
  boolean deliveries;

  @Override
  int call(Store store) {
    say(Steering.pause(store, deliveries).text("message"));
    return Exit.FINE;
  }
}
