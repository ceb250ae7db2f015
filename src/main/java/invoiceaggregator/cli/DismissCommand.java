package invoiceaggregator.cli;

import invoiceaggregator.model.State;
import invoiceaggregator.operations.Decisions;
import invoiceaggregator.store.Store;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "dismiss", description = "Marks held, rejected or waiting entries as skipped.")
final class DismissCommand extends RepairCommand {
  @Parameters(paramLabel = "ID", description = "The entries, such as E12-345.")
  List<String> ids = new ArrayList<>();

  @Option(
      names = "--batch",
      paramLabel = "X",
      description = "Every such entry of this batch, by its id or file name.")
  @Nullable String batch;

  @Option(
      names = "--state",
      paramLabel = "X",
      description = "Only those that are held, rejected or waiting.")
  @Nullable String state;

  @Override
  int call(Store store) {
    return report(
        new Decisions(store, signature())
            .dismiss(new Decisions.Selection(ids, batch), state == null ? null : State.of(state)));
  }
}
