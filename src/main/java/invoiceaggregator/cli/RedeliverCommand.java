package invoiceaggregator.cli;

import invoiceaggregator.operations.Repeats;
import invoiceaggregator.store.Store;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "redeliver", description = "Sends an aggregate again, with the same id and bytes.")
final class RedeliverCommand extends RepairCommand {
  @Parameters(paramLabel = "ID", description = "The aggregate's id.")
  String id = "";

  @Option(names = "--sink", paramLabel = "NAME", description = "Only to this sink.")
  @Nullable String sink;

  @Override
  int call(Store store) {
    return report(new Repeats(store, signature()).redeliver(id, sink));
  }
}
