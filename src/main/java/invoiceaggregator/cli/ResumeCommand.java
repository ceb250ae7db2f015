package invoiceaggregator.cli;

import invoiceaggregator.operations.Steering;
import invoiceaggregator.store.Store;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "resume", description = "Restarts intake and deliveries.")
final class ResumeCommand extends StoreCommand {
  @Option(names = "--deliveries", description = "Restarts only deliveries.")
  boolean deliveries;

  @Override
  int call(Store store) {
    say(Steering.resume(store, deliveries).text("message"));
    return Exit.FINE;
  }
}
