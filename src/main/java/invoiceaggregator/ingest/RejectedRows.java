package invoiceaggregator.ingest;

import static invoiceaggregator.model.SpreadsheetText.guard;
import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.State;
import invoiceaggregator.store.Store;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A batch's bad rows as CSV, each with its line and its reason. */
final class RejectedRows {
  private RejectedRows() {}

  static void write(Store store, Batch batch, OutputStream out) throws IOException {
    try (CsvWriter csv = CsvWriter.builder().build(new OutputStreamWriter(out, UTF_8))) {
      csv.writeRecord(
          "file",
          "line",
          "reason",
          "entryId",
          "companyId",
          "invoiceId",
          "amount",
          "currency",
          "invoiceDate",
          "attributes");
      store.look(
          tx ->
              tx.entries()
                  .each(
                      State.REJECTED,
                      Ids.firstOf(batch.id()),
                      Ids.lastOf(batch.id()),
                      record -> write(csv, record)));
    }
  }

  private static void write(CsvWriter csv, EntryRecord record) {
    Entry entry = record.entry;
    String part = entry.part();
    csv.writeRecord(
        text(part == null ? record.batchName : record.batchName + " (" + part + ")"),
        Integer.toString(entry.line()),
        text(record.reason),
        Ids.entry(record.id),
        text(entry.companyId()),
        text(entry.invoiceId()),
        Objects.toString(entry.amountText(), ""),
        text(entry.currency()),
        text(entry.invoiceDate()),
        Json.compact(entry.attributes().toMap()));
  }

  private static String text(@Nullable String value) {
    return guard(Objects.toString(value, ""));
  }
}
