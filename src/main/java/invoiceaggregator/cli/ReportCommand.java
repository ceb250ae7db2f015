package invoiceaggregator.cli;

import invoiceaggregator.operations.Report;
import invoiceaggregator.store.Store;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "report",
    description = "Writes CSV of count and money by company, currency and state.")
final class ReportCommand extends StoreCommand {
  @Option(
      names = "--from",
      paramLabel = "DAY",
      required = true,
      description = "The first day, such as 2026-12-01.")
  String from = "";

  @Option(names = "--to", paramLabel = "DAY", required = true, description = "The last day.")
  String to = "";

  @Option(
      names = "--by",
      paramLabel = "DATE",
      description =
          "invoice-date (the default; an entry without one falls on the day received) or received.")
  @Nullable String by;

  @Override
  int call(Store store) throws IOException {
    Report.of(from, to, by).writeCsv(store, out());
    return Exit.FINE;
  }
}
