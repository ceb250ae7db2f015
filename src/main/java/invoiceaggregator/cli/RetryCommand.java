package invoiceaggregator.cli;

import invoiceaggregator.operations.Repeats;
import invoiceaggregator.store.Store;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "retry", description = "Unblocks deliveries and service calls, and tries them now.")
final class RetryCommand extends RepairCommand {
  @Parameters(paramLabel = "ID", arity = "0..1", description = "Only this aggregate or entry.")
  @Nullable String id;

  @Option(names = "--sink", paramLabel = "NAME", description = "Only deliveries to this sink.")
  @Nullable String sink;

  @Override
  int call(Store store) {
    return report(new Repeats(store, signature()).retry(id, sink));
  }
}
