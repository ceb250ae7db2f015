package invoiceaggregator.cli;

import invoiceaggregator.app.Stores;
import invoiceaggregator.model.PlainText;
import invoiceaggregator.operations.RefusedException;
import invoiceaggregator.store.Store;
import java.io.IOException;

/** A command that works on the store, whether the service is up or not. */
abstract class StoreCommand extends HomeCommand {
  @Override
  public final Integer call() throws IOException {
    try (Store store = Stores.open(settings())) {
      return call(store);
    } catch (RefusedException e) {
      spec.commandLine().getErr().println(PlainText.of(String.valueOf(e.getMessage())));
      return Exit.FAILED;
    }
  }

  abstract int call(Store store) throws IOException;

  /** Prints a line that may have text from an invoice in it. */
  void say(String line) {
    out().println(PlainText.of(line));
  }
}
