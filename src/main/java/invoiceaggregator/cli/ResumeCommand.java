package invoiceaggregator.cli;

import invoiceaggregator.app.Stores;
import invoiceaggregator.store.Controls.Pause;
import invoiceaggregator.store.Store;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "resume", description = "Restarts intake and deliveries.")
final class ResumeCommand extends HomeCommand {
  @Option(names = "--deliveries", description = "Restarts only deliveries.")
  boolean deliveries;

  @Override
  public Integer call() {
    try (Store store = Stores.open(settings())) {
      store.change(
          tx -> {
            tx.controls().setPaused(Pause.DELIVERIES, false);
            if (!deliveries) {
              tx.controls().setPaused(Pause.INTAKE, false);
            }
          });
    }
    out().println(deliveries ? "Deliveries go on." : "Intake and deliveries go on.");
    return Exit.FINE;
  }
}
