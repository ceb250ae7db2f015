package invoiceaggregator.cli;

import invoiceaggregator.model.Json;
import invoiceaggregator.model.Times;
import invoiceaggregator.operations.Timeline;
import invoiceaggregator.operations.Trace;
import invoiceaggregator.store.Store;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "trace", description = "Tells the history of an entry, a batch or an aggregate.")
final class TraceCommand extends StoreCommand {
  @Parameters(
      paramLabel = "ID",
      description = "Such as E12-345, B12, a file name or an aggregate's id.")
  String id = "";

  @Option(names = "--json", description = "Writes JSON.")
  boolean json;

  @Override
  int call(Store store) {
    Trace trace = Trace.of(store, id);
    if (json) {
      out().println(Json.pretty(trace));
      return Exit.FINE;
    }
    say(trace.title());
    Table table = new Table();
    for (Timeline.Step step : trace.steps()) {
      table.add(
          step.timed() ? Times.text(step.at()) : "",
          step.kind(),
          (step.actor() == null ? "" : "By " + step.actor() + ": ") + step.detail());
    }
    table.print(out());
    return Exit.FINE;
  }
}
