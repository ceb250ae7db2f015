package invoiceaggregator.ingest;

import invoiceaggregator.input.BatchFile;
import invoiceaggregator.input.EntryReader;
import invoiceaggregator.input.Reading;
import invoiceaggregator.input.Survey;
import invoiceaggregator.model.Attributes;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.store.Recall;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Surveys a batch, and cuts its entries into slices from a checkpoint on. It needs no store. */
final class Slicer implements Closeable {
  // One slice is routed while the next is read, and the store may recall as many entries again.
  private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 8;
  private static final int BYTES_PER_ENTRY = 440;
  private static final int BYTES_PER_ATTRIBUTE = 56;

  /** What is to be read, and how. Two slicers with equal jobs give the same slices. */
  record Job(BatchFile bytes, Reading reading, int checkpoint, int mostEntries) {}

  private final Job job;
  private final Survey survey;
  private final EntryReader reader;
  private List<EntryRecord> cut = List.of();
  private @Nullable Entry next;

  private Slicer(Job job, Survey survey, EntryReader reader) {
    this.job = job;
    this.survey = survey;
    this.reader = reader;
  }

  /** Returns with the first slice cut. */
  static Slicer open(Job job) throws IOException {
    Survey survey = Survey.of(job.bytes, job.reading.input());
    job.reading.requireWhole(survey);
    EntryReader entries = survey.open();
    Slicer slicer =
        new Slicer(job, survey, job.reading.route() == null ? entries : OwnFormat.byLine(entries));
    try {
      do {
        slicer.next = slicer.reader.next();
      } while (slicer.next != null && slicer.next.ordinal() < job.checkpoint);
      slicer.cut();
      return slicer;
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      slicer.close();
      throw e;
    }
  }

  Job job() {
    return job;
  }

  Survey survey() {
    return survey;
  }

  /** Hands over the slice that was cut last; it is empty after the end. */
  List<EntryRecord> take() {
    List<EntryRecord> entries = cut;
    cut = List.of();
    return entries;
  }

  boolean hasMore() {
    return next != null;
  }

  void cut() throws IOException {
    List<EntryRecord> entries = new ArrayList<>();
    long bytes = 0;
    for (Entry entry = next;
        entry != null && entries.size() < job.mostEntries && bytes < MOST_BYTES;
        entry = next) {
      EntryRecord record = new EntryRecord(entry, job.bytes.name(), 0);
      Recall.prepare(record);
      entries.add(record);
      bytes += sizeOf(entry.attributes());
      next = reader.next();
    }
    cut = entries;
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

  @Override
  public void close() throws IOException {
    reader.close();
  }
}
