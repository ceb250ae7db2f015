package invoiceaggregator.input;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.Source;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.input.BoundedInputStream;
import org.jspecify.annotations.Nullable;

/** What a first pass over a whole batch found, and the way to its entries. */
public final class Survey {
  private final BatchFile file;
  private final InputSettings settings;
  private Map<String, String> columns = Map.of();
  private int entries;
  private boolean anonymous;

  private Survey(BatchFile file, InputSettings settings) {
    this.file = file;
    this.settings = settings;
  }

  public static Survey of(BatchFile file, InputSettings settings) throws IOException {
    Survey survey = new Survey(file, settings);
    try (EntryReader reader = survey.open()) {
      for (Entry entry = reader.next(); entry != null; entry = reader.next()) {
        survey.entries++;
        survey.anonymous |=
            entry.problem() == null && entry.invoiceId() == null && entry.invoiceDate() == null;
      }
    }
    return survey;
  }

  public static boolean endsMidLine(Path file) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      in.seek(Math.max(0, in.length() - 1));
      int last = in.read();
      return last >= 0 && last != '\n' && last != '\r';
    }
  }

  public String format() {
    return "csv";
  }

  public Map<String, String> columns() {
    return columns;
  }

  public List<String> warnings() {
    return List.of();
  }

  public int entries() {
    return entries;
  }

  public boolean hasAnonymousEntries() {
    return anonymous;
  }

  public void requireAllReadable(String why) throws IOException {
    try (EntryReader reader = open()) {
      for (Entry entry = reader.next(); entry != null; entry = reader.next()) {
        if (entry.problem() != null) {
          throw new BadBatchException(
              file.name()
                  + ", line "
                  + entry.source().line()
                  + ": "
                  + entry.problem()
                  + ". "
                  + why);
        }
      }
    }
  }

  public EntryReader open() throws IOException {
    CsvReader<CsvRecord> csv =
        CsvReader.builder()
            .allowExtraFields(true)
            .allowMissingFields(true)
            .ofCsvRecord(
                BoundedInputStream.builder().setPath(file.path()).setMaxCount(file.length()).get());
    Iterator<CsvRecord> records = csv.iterator();
    RecordMapper mapper =
        RecordMapper.of(
            file.name(), records.hasNext() ? records.next().getFields() : List.of(), settings);
    columns = mapper.columns;
    return new EntryReader() {
      private int ordinal;

      @Override
      public @Nullable Entry next() {
        if (!records.hasNext()) {
          return null;
        }
        CsvRecord record = records.next();
        return mapper.entry(
            new Source(++ordinal, (int) record.getStartingLineNumber(), null),
            new ArrayList<>(record.getFields()));
      }

      @Override
      public void close() throws IOException {
        csv.close();
      }
    };
  }
}
