package invoiceaggregator.cli;

import invoiceaggregator.operations.Repeats;
import invoiceaggregator.store.Store;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "reprocess",
    description = "Reads a batch again with today's settings, for the rows not yet accepted.")
final class ReprocessCommand extends RepairCommand {
  @Parameters(paramLabel = "BATCH", description = "Its id or file name.")
  String batch = "";

  @Override
  int call(Store store) {
    return report(new Repeats(store, signature()).reprocess(batch, settings().home()));
  }
}
