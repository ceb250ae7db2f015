package invoiceaggregator.cli;

import invoiceaggregator.model.Json;
import invoiceaggregator.operations.Reconciliation;
import invoiceaggregator.store.Store;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "reconcile",
    description = "Recomputes every total from the entries, and exits 1 on any difference.")
final class ReconcileCommand extends StoreCommand {
  @Option(
      names = "--batch",
      paramLabel = "X",
      description = "Only this batch, by its id or file name.")
  @Nullable String batch;

  @Option(names = "--json", description = "Writes JSON.")
  boolean json;

  @Override
  int call(Store store) {
    Reconciliation result = Reconciliation.of(store, batch);
    if (json) {
      out().println(Json.pretty(result));
    } else {
      print(result);
    }
    return result.differenceCount() == 0 ? Exit.FINE : Exit.FAILED;
  }

  private void print(Reconciliation result) {
    Table table = new Table(2);
    table.add("BATCH", "NAME", "RECEIVED", "BY STATE");
    result
        .batches()
        .forEach(
            line -> table.add(line.batchId(), line.name(), line.tally().received(), line.tally()));
    table.add("all", "", result.tally().received(), result.tally());
    table.print(out());
    result
        .differences()
        .forEach(found -> say("DIFFERENCE in " + found.subject() + ": " + found.what()));
    say(
        result.differenceCount() == 0
            ? "Every total agrees with the entries."
            : "Differences: " + result.differenceCount());
  }
}
