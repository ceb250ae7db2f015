package invoiceaggregator.cli;

import invoiceaggregator.model.Json;
import invoiceaggregator.model.State;
import invoiceaggregator.model.Totals;
import invoiceaggregator.operations.Status;
import invoiceaggregator.store.Store;
import java.io.PrintWriter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "status", description = "Shows counts and money by state.")
final class StatusCommand extends StoreCommand {
  @Option(names = "--json", description = "Writes JSON.")
  boolean json;

  @Override
  int call(Store store) {
    Status status = Status.of(store);
    if (json) {
      out().println(Json.pretty(status.document()));
    } else {
      print(status, out());
    }
    return Exit.FINE;
  }

  static void print(Status status, PrintWriter out) {
    out.printf("%-12s %11d%n", "received", status.tally().received());
    for (State state : State.values()) {
      Totals totals = status.tally().of(state);
      out.println("  %-10s %11d  %s".formatted(state, totals.count(), totals).stripTrailing());
    }
    out.printf("%-12s %11d%n", "open groups", status.openGroups());
    status
        .deliveries()
        .forEach(
            (sink, counts) ->
                out.printf(
                    "to %-9s %11d delivered, %d pending, %d blocked%n",
                    sink, counts.delivered(), counts.pending(), counts.blocked()));
    if (status.blockedCalls() > 0) {
      out.println(status.blockedCalls() + " service calls are blocked until `retry`.");
    }
    if (status.paused()) {
      out.println("Intake is paused.");
    }
    if (status.deliveriesPaused()) {
      out.println("Deliveries are paused.");
    }
  }
}
