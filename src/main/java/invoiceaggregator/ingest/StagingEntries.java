package invoiceaggregator.ingest;

import invoiceaggregator.input.InputSettings;
import invoiceaggregator.input.Reading;
import invoiceaggregator.input.RecordMapper;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Source;
import invoiceaggregator.store.StagingRow;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes entries of a staging table's rows, each with the row key that knows it when read again. */
final class StagingEntries {
  private static final Logger LOG = LoggerFactory.getLogger(StagingEntries.class);

  private static final Pattern LINE = Pattern.compile("[1-9]\\d{0,8}");

  private final Batch batch;
  private final Reading reading;
  private Map<String, String> reported = Map.of();

  StagingEntries(Batch batch) {
    this.batch = batch;
    this.reading = new Reading(batch.reading());
  }

  /** The slice has an entry for each row, in their order. Rows of one key must be neighbours. */
  Slice of(List<StagingRow> rows) {
    List<String> columns = rows.get(0).columns();
    String keyColumn = columns.get(columns.size() - 1);
    InputSettings input = reading.input();
    // A fresh key must not make a re-send look new, so it is a column only if it means something.
    boolean withKey = reading.idUses(keyColumn) || RecordMapper.lastIsAField(columns, input);
    int width = columns.size() - (withKey ? 0 : 1);
    RecordMapper mapper = RecordMapper.of(batch.name(), columns.subList(0, width), input);
    if (!mapper.columns().equals(reported)) {
      reported = mapper.columns();
      LOG.info("{}: the columns are {}", batch.name(), reported);
    }
    List<EntryRecord> entries = new ArrayList<>(rows.size());
    Map<Long, Integer> copies = new HashMap<>();
    String lastKey = null;
    for (StagingRow row : rows) {
      String key = row.keyText();
      Entry entry = mapper.entry(sourceOf(key), row.values().subList(0, width));
      if (row.key() == null) {
        entry = entry.rejectedFor("the key in " + keyColumn + " is null");
      }
      if (!key.equals(lastKey)) {
        // Clearing would cost as much as the largest key's rows, at every later key.
        copies = new HashMap<>(2);
        lastKey = key;
      }
      // Equal lines of a view are several rows. A bad row is new once other settings can read it.
      long digest = row.digest() + copies.merge(row.digest(), 1, Integer::sum);
      EntryRecord record = new EntryRecord(entry, batch.name(), batch.originId());
      record.rowKey = Long.toHexString(entry.problem() == null ? digest : ~digest) + ":" + key;
      entries.add(record);
    }
    return new Slice(batch, entries, 0, 0, 0);
  }

  /** A person finds a row by its key, which stands as the line if it can. */
  private static Source sourceOf(String key) {
    return LINE.matcher(key).matches()
        ? new Source(0, Integer.parseInt(key), null)
        : new Source(0, 0, key.isEmpty() ? null : key);
  }
}
