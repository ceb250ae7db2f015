package invoiceaggregator.ingest;

import invoiceaggregator.input.EntryReader;
import invoiceaggregator.model.Attributes;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.store.Recall;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cuts a batch's entries into slices, from its checkpoint on. */
final class Slicer {
  // One slice is routed while the next is read, and the store may recall as many entries again.
  private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 8;
  private static final int BYTES_PER_ENTRY = 440;
  private static final int BYTES_PER_ATTRIBUTE = 56;

  private final Batch batch;
  private final EntryReader reader;
  private final int expected;
  private final int mostEntries;
  private int checkpoint;
  private @Nullable Entry next;

  Slicer(Batch batch, EntryReader reader, int expected, int mostEntries) throws IOException {
    this.batch = batch;
    this.reader = reader;
    this.expected = expected;
    this.mostEntries = mostEntries;
    this.checkpoint = batch.nextOrdinal();
    do {
      next = reader.next();
    } while (next != null && next.source().ordinal() < checkpoint);
  }

  boolean hasNext() {
    return next != null;
  }

  Slice next() throws IOException {
    List<EntryRecord> entries = new ArrayList<>();
    int from = checkpoint;
    long bytes = 0;
    for (Entry entry = next;
        entry != null && entries.size() < mostEntries && bytes < MOST_BYTES;
        entry = next) {
      EntryRecord record = new EntryRecord(entry, batch.name(), batch.originId());
      Recall.prepare(record);
      entries.add(record);
      checkpoint = entry.source().ordinal() + 1;
      bytes += sizeOf(entry.attributes());
      next = reader.next();
    }
    return new Slice(batch, entries, from, checkpoint, expected);
  }

  private static long sizeOf(Attributes attributes) {
    long bytes = BYTES_PER_ENTRY;
    for (int i = 0; i < attributes.size(); i++) {
      bytes +=
          attributes.value(i).isEmpty()
              ? 4
              : BYTES_PER_ATTRIBUTE + 2L * attributes.value(i).length();
    }
    return bytes;
  }
}
