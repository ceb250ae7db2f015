package invoiceaggregator.operations;

import com.fasterxml.jackson.core.JsonGenerator;
import de.siegmar.fastcsv.writer.CsvWriter;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.InvoiceNumbers;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.PlainText;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.model.State;
import invoiceaggregator.store.Cursor;
import invoiceaggregator.store.EntrySearch;
import invoiceaggregator.store.Page;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.Tx;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds entries, newest first. A null field matches any. */
public record Search(
    @Nullable String company,
    @Nullable String invoice,
    @Nullable String batch,
    @Nullable State state) {
  public static final int LARGEST_PAGE = 1000;
  private static final List<String> COLUMNS =
      List.of(
          "entryId",
          "state",
          "scope",
          "companyId",
          "invoiceId",
          "amount",
          "currency",
          "invoiceDate",
          "batchId",
          "batch",
          "line",
          "aggregateId",
          "reason");

  /** An entry that was found, and how it is shown. */
  public record Hit(EntryRecord record, Document document) implements Json.Writable {
    @Override
    public void write(JsonGenerator out) throws IOException {
      document.write(out);
    }
  }

  public Page<Hit> page(Store store, @Nullable Cursor after, int limit) {
    return store.snapshot(tx -> page(tx, filter(tx), after, limit));
  }

  /** Streams up to {@code limit} hits, with no transaction open while the consumer works. */
  public void each(Store store, @Nullable Cursor after, long limit, Consumer<Hit> consumer) {
    EntrySearch.Filter filter = store.read(this::filter);
    Cursor next = after;
    long left = limit;
    do {
      Cursor from = next;
      int size = (int) Math.min(left, LARGEST_PAGE);
      Page<Hit> page = store.snapshot(tx -> page(tx, filter, from, size));
      page.items().forEach(consumer);
      left -= page.items().size();
      next = page.next();
    } while (next != null && left > 0);
  }

  public void writeCsv(Store store, @Nullable Cursor after, long limit, Writer out)
      throws IOException {
    CsvWriter csv = CsvWriter.builder().build(out);
    csv.writeRecord(COLUMNS);
    each(
        store,
        after,
        limit,
        hit -> csv.writeRecord(COLUMNS.stream().map(column -> cell(hit, column)).toList()));
    csv.flush();
  }

  private static String cell(Hit hit, String column) {
    return switch (column) {
      case "amount" -> hit.document.text(column);
      case "batch" -> PlainText.cell(hit.record.batchName);
      case "line" ->
          hit.record.batchName.isEmpty() ? "" : Integer.toString(hit.record.entry.line());
      default -> PlainText.cell(hit.document.text(column));
    };
  }

  static Page<Hit> page(Tx tx, EntrySearch.Filter filter, @Nullable Cursor after, int limit) {
    Page<EntryRecord> found = new EntrySearch(tx).find(filter, after, limit);
    Map<Long, Group> groups = Documents.groups(tx, found.map(record -> record.groupId).items());
    return found.map(
        record -> new Hit(record, Documents.entry(record, groups.get(record.groupId))));
  }

  EntrySearch.Filter filter(Tx tx) {
    String number = InvoiceNumbers.number(invoice);
    if (invoice != null && number == null) {
      throw new SettingException(
          "'"
              + invoice
              + "' is blank or was mangled by a spreadsheet, so it is no invoice number; search by company or batch");
    }
    return new EntrySearch.Filter(
        company == null ? null : new EntrySearch(tx).companies(company),
        number,
        batch == null ? null : Names.batchIds(tx, batch),
        state);
  }
}
