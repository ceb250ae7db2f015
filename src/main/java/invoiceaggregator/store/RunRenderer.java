package invoiceaggregator.store;

import com.fasterxml.jackson.core.JsonGenerator;
import invoiceaggregator.model.EntryDocument;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.State;
import invoiceaggregator.model.Totals;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Cuts entries into runs, and renders them as {@link Run} reads them. */
final class RunRenderer {
  // Reading or changing one entry costs its whole run.
  private static final int MOST_ENTRIES = 128;
  private static final int MOST_BYTES = 64 << 10;

  private final Documents documents = new Documents();
  private final StringBuilder notes = new StringBuilder();

  /** A row of entry_run. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Row(EntryRecord first, int count, Totals totals, @Nullable Object[] values) {}

  private static final class Documents extends ByteArrayOutputStream {
    byte[] packed() {
      return Run.pack(buf, count);
    }
  }

  /** The entries are in order of id. */
  List<Row> render(List<EntryRecord> entries) {
    try (JsonGenerator out = Json.FACTORY.createGenerator(documents)) {
      List<Row> rows = new ArrayList<>();
      for (int from = 0; from < entries.size(); from += rows.get(rows.size() - 1).count) {
        rows.add(row(entries, from, out));
      }
      return rows;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Entries that will be changed one by one stand alone. */
  private static boolean continues(EntryRecord a, EntryRecord b) {
    return b.id == a.id + 1
        && a.state() == b.state()
        && a.state() != State.WAITING
        && a.state() != State.HELD
        && a.groupId == b.groupId
        && a.standing == b.standing
        && a.takenBack == b.takenBack
        && a.entry.companyId().equals(b.entry.companyId())
        && Objects.equals(a.entry.scope(), b.entry.scope())
        && Objects.equals(a.reason, b.reason);
  }

  /** Renders the run that begins at {@code from}. */
  private Row row(List<EntryRecord> entries, int from, JsonGenerator out) throws IOException {
    Totals totals = new Totals();
    documents.reset();
    notes.setLength(0);
    int to = from;
    do {
      EntryRecord record = entries.get(to);
      if (to++ > from) {
        out.writeRaw(",\n");
      }
      out.writeStartObject();
      EntryDocument.writeFields(out, record);
      out.writeEndObject();
      note(record);
      totals.add(record.entry);
    } while (to < entries.size()
        && to - from < MOST_ENTRIES
        && documents.size() < MOST_BYTES
        && continues(entries.get(to - 1), entries.get(to)));
    out.flush();
    EntryRecord first = entries.get(from);
    @Nullable Object[] values = {
      first.id,
      to - from,
      first.state().isCounted() ? Run.COUNTED : first.state().toString(),
      first.standing.name(),
      first.takenBack ? 1 : 0,
      first.groupId == 0 ? null : first.groupId,
      Keys.company(first),
      first.entry.companyId(),
      first.entry.scope(),
      totals.encode(),
      first.reason,
      notes.toString(),
      documents.packed()
    };
    return new Row(first, to - from, totals, values);
  }

  private void note(EntryRecord record) {
    boolean rare =
        record.identity != null || record.rowKey != null || record.entry.corrects() != null;
    notes.append(record.entry.ordinal());
    if (rare || record.relatedId != 0) {
      notes.append(' ').append(record.relatedId);
    }
    if (rare) {
      notes.append(" {");
      fact("identity", record.identity);
      fact("row", record.rowKey);
      fact("corrects", record.entry.corrects());
      notes.setCharAt(notes.length() - 1, '}');
    }
    notes.append('\n');
  }

  private void fact(String name, @Nullable String value) {
    if (value != null) {
      Json.quote(value, notes.append('"').append(name).append("\":")).append(',');
    }
  }
}
