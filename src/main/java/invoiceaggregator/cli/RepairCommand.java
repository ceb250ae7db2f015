package invoiceaggregator.cli;

import invoiceaggregator.model.Json;
import invoiceaggregator.model.PlainText;
import invoiceaggregator.operations.Decisions;
import invoiceaggregator.operations.Document;
import invoiceaggregator.operations.Signature;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** A command that changes the store, and is recorded with who asked for it and why. */
abstract class RepairCommand extends StoreCommand {
  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      order = 90,
      description = "Why. It is kept, and shown by `trace`.")
  @Nullable String reason;

  @Option(names = "--json", order = 91, description = "Writes JSON.")
  boolean json;

  Signature signature() {
    return new Signature(System.getProperty("user.name") + " (command line)", reason);
  }

  int report(Document result) {
    print(result, result.text("message"));
    return Exit.FINE;
  }

  int report(Decisions.Result result) {
    result
        .refusals()
        .forEach((id, why) -> spec.commandLine().getErr().println(PlainText.of(id + ": " + why)));
    print(result, result.message());
    return result.refused() == 0
        ? Exit.FINE
        : result.done() == 0 ? Exit.FAILED : Exit.NEEDS_A_PERSON;
  }

  private void print(Json.Writable result, String message) {
    out().println(json ? Json.pretty(result) : PlainText.of(message));
  }
}
