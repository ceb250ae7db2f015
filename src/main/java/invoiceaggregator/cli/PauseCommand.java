package invoiceaggregator.cli;

import invoiceaggregator.app.Stores;
import invoiceaggregator.store.Controls.Pause;
import invoiceaggregator.store.Store;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "pause", description = "Stops intake, or deliveries, until `resume`.")
final class PauseCommand extends HomeCommand {
  @Option(names = "--deliveries", description = "Stops deliveries instead of intake.")
  boolean deliveries;

  @Override
  public Integer call() {
    try (Store store = Stores.open(settings())) {
      store.change(
          tx -> tx.controls().setPaused(deliveries ? Pause.DELIVERIES : Pause.INTAKE, true));
    }
    out().println(deliveries ? "Deliveries are paused." : "Intake is paused.");
    return Exit.FINE;
  }
}
