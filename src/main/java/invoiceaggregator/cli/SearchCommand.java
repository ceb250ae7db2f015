package invoiceaggregator.cli;

import invoiceaggregator.model.Json;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.model.State;
import invoiceaggregator.operations.Document;
import invoiceaggregator.operations.Search;
import invoiceaggregator.store.Cursor;
import invoiceaggregator.store.Page;
import invoiceaggregator.store.Store;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "search", description = "Finds entries, newest first.")
final class SearchCommand extends StoreCommand {
  private static final int ROWS_IN_A_TABLE = 100;

  @Option(names = "--company", paramLabel = "X", description = "A company, or a part of its name.")
  @Nullable String company;

  @Option(
      names = "--invoice",
      paramLabel = "X",
      description = "An invoice number, whatever its case, spacing and leading zeros.")
  @Nullable String invoice;

  @Option(names = "--batch", paramLabel = "X", description = "A batch's id or file name.")
  @Nullable String batch;

  @Option(
      names = "--state",
      paramLabel = "X",
      description = "duplicate, rejected, held, skipped, waiting, open or aggregated.")
  @Nullable String state;

  @Option(names = "--json", description = "Writes JSON.")
  boolean json;

  @Option(names = "--csv", description = "Writes CSV.")
  boolean csv;

  @Option(
      names = "--limit",
      paramLabel = "N",
      description = "At most this many. Default: 100 in a table, and all in JSON or CSV.")
  @Nullable Integer limit;

  @Option(names = "--after", paramLabel = "PLACE", description = "Goes on where a table ended.")
  @Nullable String after;

  @Override
  int call(Store store) throws IOException {
    if (json && csv) {
      throw new SettingException("Give --json or --csv, not both");
    }
    if (limit != null && limit < 1) {
      throw new SettingException("--limit must be at least 1");
    }
    Search search = new Search(company, invoice, batch, state == null ? null : State.of(state));
    long most = limit == null ? Long.MAX_VALUE : limit;
    if (csv) {
      search.writeCsv(store, Cursor.parse(after), most, out());
    } else if (json) {
      String[] separator = {"["};
      search.each(
          store,
          Cursor.parse(after),
          most,
          hit -> {
            out().print(separator[0] + "\n" + Json.compact(hit));
            separator[0] = ",";
          });
      out().println(separator[0].equals("[") ? "[]" : "\n]");
    } else {
      print(
          search.page(
              store,
              Cursor.parse(after),
              limit == null ? ROWS_IN_A_TABLE : Math.min(limit, Search.LARGEST_PAGE)));
    }
    return Exit.FINE;
  }

  private void print(Page<Search.Hit> page) {
    if (page.items().isEmpty() && page.next() == null) {
      say("No entry matches.");
      return;
    }
    Table table = new Table(4);
    table.add("ENTRY", "STATE", "COMPANY", "INVOICE", "AMOUNT", "", "DATE", "FROM", "REASON");
    for (Search.Hit hit : page.items()) {
      Document entry = hit.document();
      String file = hit.record().batchName;
      table.add(
          entry.text("entryId"),
          entry.text("state"),
          entry.text("companyId"),
          entry.text("invoiceId"),
          entry.text("amount"),
          entry.text("currency"),
          entry.text("invoiceDate"),
          file.isEmpty() ? entry.text("batchId") : file + ":" + hit.record().entry.line(),
          entry.text("reason"));
    }
    table.print(out());
    if (page.next() != null) {
      say("There are more: add --after " + page.next() + ", or --csv for all.");
    }
  }
}
