package invoiceaggregator.ingest;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.EntryRecord;
import java.util.List;

/**
 * The entries of a batch that are committed in one transaction. A staging table has no checkpoint,
 * so its slices have only zeros, and entries with a {@code rowKey}.
 *
 * @param from the checkpoint before it
 * @param to the checkpoint after it
 * @param expected how many entries the whole batch has
 */
record Slice(Batch batch, List<EntryRecord> entries, int from, int to, int expected) {}
