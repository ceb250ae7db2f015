package invoiceaggregator.ingest;

import invoiceaggregator.input.BadBatchException;
import invoiceaggregator.input.BatchFile;
import invoiceaggregator.input.Reading;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.State;
import invoiceaggregator.model.Tally;
import invoiceaggregator.store.Events.Subject;
import invoiceaggregator.store.LeaseLostException;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.StoreException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a taken file the whole way: lease, survey, slices, archive. Any step may be repeated. */
public final class BatchReader implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BatchReader.class);
  private static final int WORTH_A_PROGRESS_BAR = 200_000;

  private record Finished(Batch batch, Tally tally) {}

  private final Store store;
  private final Intake intake;
  private final String owner;
  private final Folders folders;
  private final Archive archive;
  private final String inbox;
  private final int sliceSize;
  private final Set<String> underWay = ConcurrentHashMap.newKeySet();
  private final ReadAhead readAhead = new ReadAhead();

  public BatchReader(Store store, Intake intake, String owner, Folders folders, int sliceSize) {
    this.store = store;
    this.intake = intake;
    this.owner = owner;
    this.folders = folders;
    this.archive = new Archive(store, folders);
    this.inbox = FileNames.reference(folders.home(), folders.inbox());
    this.sliceSize = sliceSize;
  }

  /**
   * Reads the file to its end, or on from its checkpoint.
   *
   * @param readings the settings for a batch of a given name, if it is new
   * @return the finished batch, or null if another thread or node is reading it
   */
  @Nullable Batch read(TakenFile file, Function<String, Reading> readings) throws IOException {
    if (!underWay.add(file.token())) {
      return null;
    }
    try {
      BatchLease lease = BatchLease.take(store, owner, file, inbox, readings);
      if (lease == null) {
        return null;
      }
      Finished finished =
          lease.batch().isFinished()
              ? new Finished(
                  lease.batch(), store.read(tx -> tx.batches().tally(lease.batch().id())))
              : readLeased(file, lease, readings);
      report(finished, archive.put(file, finished.batch, finished.tally));
      return finished.batch;
    } catch (LeaseLostException e) {
      LOG.warn("{}: another node or a repair has taken it over", file.name());
      return null;
    } finally {
      underWay.remove(file.token());
    }
  }

  /** On a shared store, several slices in one transaction would lock companies out of order. */
  boolean canShareCommits() {
    return !store.isShared();
  }

  /** Reads the files in one transaction, or none of them, and leaves them to be archived. */
  boolean commitTogether(List<TakenFile> files, Function<String, Reading> readings) {
    // A user's own route may be slow or call out, so it must not run in a transaction.
    if (!files.stream()
        .allMatch(file -> file.isFromInbox() && readings.apply(file.name()).route() == null)) {
      return false;
    }
    intake.together(() -> files.forEach(file -> commit(file, readings)));
    return true;
  }

  private void commit(TakenFile file, Function<String, Reading> readings) {
    try {
      BatchLease lease = BatchLease.take(store, owner, file, inbox, readings);
      if (lease != null && !lease.batch().isFinished()) {
        var unused = readLeased(file, lease, readings);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Finished readLeased(TakenFile file, BatchLease lease, Function<String, Reading> readings)
      throws IOException {
    Batch batch = lease.batch();
    try {
      return lease.problem() != null
          ? finish(batch, lease.problem(), List.of())
          : readEntries(file, batch, readings);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      // A batch that does not advance must not keep its groups from timing out.
      if (!StoreException.isOutage(e)) {
        store.change(tx -> tx.batches().release(batch, owner));
      }
      throw e;
    }
  }

  private Finished readEntries(TakenFile file, Batch batch, Function<String, Reading> readings)
      throws IOException {
    Reading reading = new Reading(batch.reading());
    BatchFile bytes = new BatchFile(file.path(), batch.length(), batch.name());
    Path converted = folders.spool().resolve(Ids.batch(batch.id()) + ".jsonl");
    try {
      if (reading.route() != null) {
        bytes =
            OwnFormat.convert(
                intake.routes(),
                reading.route(),
                bytes,
                reading.values().get("input.charset"),
                converted);
      }
      Slicer.Job job = new Slicer.Job(bytes, reading, batch.nextOrdinal(), sliceSize);
      return finish(batch, null, commitSlices(batch, job, readings));
    } catch (BadBatchException e) {
      return finish(batch, String.valueOf(e.getMessage()), List.of());
    } finally {
      if (reading.route() != null) {
        Files.deleteIfExists(converted);
      }
    }
  }

  /** Returns the survey's warnings. */
  private List<String> commitSlices(Batch batch, Slicer.Job job, Function<String, Reading> readings)
      throws IOException {
    try (Slicer slicer = readAhead.open(job);
        Progress progress =
            new Progress(
                batch.name(), batch.stored(), slicer.survey().entries(), WORTH_A_PROGRESS_BAR)) {
      long done = batch.stored();
      int from = batch.nextOrdinal();
      for (List<EntryRecord> entries = slicer.take(); !entries.isEmpty(); entries = slicer.take()) {
        int to = entries.get(entries.size() - 1).entry.ordinal() + 1;
        Slice slice = new Slice(batch, entries, from, to, slicer.survey().entries());
        try (Closeable unused = readAhead.next(slicer, readings)) {
          done = progress.reach(done + intake.commit(slice).size());
        }
        from = to;
      }
      return slicer.survey().warnings();
    }
  }

  private Finished finish(Batch batch, @Nullable String problem, List<String> warnings) {
    warnings.forEach(warning -> LOG.warn("{}", warning));
    return store.write(
        tx -> {
          warnings.forEach(
              warning -> tx.events().add(Subject.BATCH, batch.id(), "warning", warning));
          Batch finished =
              tx.batches().finish(batch, archive.freePlace(tx, batch, problem != null), problem);
          return new Finished(finished, tx.batches().tally(batch.id()));
        });
  }

  private void report(Finished finished, @Nullable Path reasons) {
    Batch batch = finished.batch;
    String title = batch.name() + " (" + Ids.batch(batch.id()) + ")";
    if (batch.problem() != null) {
      intake.batchRejected();
      LOG.warn("{} is rejected: {} See {}", title, batch.problem(), reasons);
    } else if (reasons != null) {
      LOG.warn("{}: {}. The lines and reasons are in {}", title, finished.tally, reasons);
    } else if (finished.tally.of(State.HELD).count() > 0) {
      LOG.warn("{}: {}. See `search --state held`", title, finished.tally);
    } else {
      LOG.info("{}: {}", title, finished.tally);
    }
  }

  @Override
  public void close() {
    readAhead.close();
  }
}
