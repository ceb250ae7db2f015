package invoiceaggregator.cli;

import invoiceaggregator.operations.Decisions;
import invoiceaggregator.store.Store;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "release", description = "Counts held entries.")
final class ReleaseCommand extends RepairCommand {
  @Parameters(paramLabel = "ID", description = "The entries, such as E12-345.")
  List<String> ids = new ArrayList<>();

  @Option(
      names = "--batch",
      paramLabel = "X",
      description = "Every held entry of this batch, by its id or file name.")
  @Nullable String batch;

  @Option(names = "--replace", description = "Takes back the entry that each corrects.")
  boolean replace;

  @Option(
      names = "--replaces",
      paramLabel = "ID",
      description = "Takes back this entry, where --replace cannot tell which.")
  @Nullable String replaces;

  @Override
  int call(Store store) {
    return report(
        new Decisions(store, signature())
            .release(new Decisions.Selection(ids, batch), replace, replaces));
  }
}
