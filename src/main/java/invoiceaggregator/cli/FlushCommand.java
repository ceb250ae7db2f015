package invoiceaggregator.cli;

import invoiceaggregator.app.Stores;
import invoiceaggregator.completion.Flush;
import invoiceaggregator.store.Store;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "flush", description = "Seals open groups now.")
final class FlushCommand extends HomeCommand {
  @Option(names = "--company", paramLabel = "X", description = "Only this company's groups.")
  @Nullable String company;

  @Override
  public Integer call() {
    try (Store store = Stores.open(settings())) {
      out().println("Groups sealed: " + Flush.all(store, company, (tx, aggregates) -> {}));
    }
    return Exit.FINE;
  }
}
