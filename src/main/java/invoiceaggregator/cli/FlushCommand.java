package invoiceaggregator.cli;

import invoiceaggregator.operations.Steering;
import invoiceaggregator.store.Store;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "flush", description = "Seals open groups now.")
final class FlushCommand extends RepairCommand {
  @Option(names = "--company", paramLabel = "X", description = "Only this company's groups.")
  @Nullable String company;

  @Option(names = "--group", paramLabel = "ID", description = "Only this group.")
  @Nullable String group;

  @Override
  int call(Store store) {
    return report(Steering.flush(store, company, group, signature()));
  }
}
