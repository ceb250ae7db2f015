package invoiceaggregator.operations;

import invoiceaggregator.ingest.Archive;
import invoiceaggregator.ingest.Folders;
import invoiceaggregator.ingest.TakenFile;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Faults;
import invoiceaggregator.model.Retention;
import invoiceaggregator.store.PurgedAggregates;
import invoiceaggregator.store.PurgedBatches;
import invoiceaggregator.store.PurgedEntries;
import invoiceaggregator.store.PurgedEntries.Depth;
import invoiceaggregator.store.PurgedEntries.Due;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.Tx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/**
 * One pass of retention over the store, in short transactions. It may be cut off anywhere, and may
 * run beside another.
 */
public final class Purge {
  /** Each node may have an archive of its own, so a file that one lacks is left to the others. */
  private static final long WAIT_FOR_OTHER_NODES = Duration.ofDays(7).toMillis();

  private enum Phase {
    DETAILS,
    FILES,
    IDS,
    AGGREGATES,
    OVER
  }

  /**
   * What a pass has done.
   *
   * @param kept the batches past their time that have an entry which is not settled long enough
   */
  public record Result(long shrunk, long files, long forgotten, long kept) {
    public boolean removedAnything() {
      return shrunk + files + forgotten > 0;
    }

    public Document document() {
      return new Document()
          .with("detailsRemoved", shrunk)
          .with("filesRemoved", files)
          .with("entriesForgotten", forgotten)
          .with("batchesKept", kept);
    }

    @Override
    public String toString() {
      return "Entries without their details: %s. Files removed: %s. Entries forgotten: %s."
              .formatted(shrunk, files, forgotten)
          + (kept == 0
              ? ""
              : " Old batches kept for entries that are not settled, or only lately: "
                  + kept
                  + ".");
    }
  }

  private final Store store;
  private final Folders folders;
  private final Archive archive;
  private final long detailsBy;
  private final long idsBy;
  private final boolean forgets;
  private final Iterator<Phase> phases = List.of(Phase.values()).iterator();
  private Phase phase = phases.next();
  private long cursor;
  private long shrunk;
  private long files;
  private long forgotten;

  public Purge(Store store, Folders folders, Retention retention) {
    this.store = store;
    this.folders = folders;
    this.archive = new Archive(store, folders);
    long now = store.read(Tx::now);
    this.detailsBy = now - retention.details().toMillis();
    this.idsBy = retention.ids() == null ? 0 : now - retention.ids().toMillis();
    this.forgets = retention.ids() != null;
  }

  /** Takes every step. */
  public Result finish() throws IOException {
    while (!isOver()) {
      step();
    }
    return result();
  }

  boolean isOver() {
    return phase == Phase.OVER;
  }

  Result result() {
    long kept = store.read(tx -> new PurgedBatches(tx).kept(detailsBy));
    return new Result(shrunk, files, forgotten, kept);
  }

  /** Takes one step. One that fails can be taken again. */
  void step() throws IOException {
    boolean more =
        switch (phase) {
          case DETAILS -> entries(Depth.DETAILS, detailsBy);
          case FILES -> files();
          case IDS -> forgets && entries(Depth.IDS, idsBy);
          case AGGREGATES -> forgets && aggregates();
          case OVER -> true;
        };
    if (!more) {
      phase = phases.next();
      cursor = 0;
    }
  }

  private boolean entries(Depth depth, long settledBy) {
    Due due = store.read(tx -> new PurgedEntries(tx).due(depth, cursor, settledBy)).orElse(null);
    if (due == null) {
      return false;
    }
    int count = store.write(tx -> new PurgedEntries(tx).purge(depth, due.runs(), settledBy));
    // A transaction of its own, as a batch's tally is written at the commit.
    if (depth == Depth.DETAILS) {
      shrunk += count;
      store.change(tx -> new PurgedBatches(tx).detailsPassed(due.passed(), settledBy));
    } else {
      forgotten += count;
      store.change(tx -> new PurgedBatches(tx).idsPassed(due.passed()));
    }
    cursor = due.next();
    return true;
  }

  private boolean files() throws IOException {
    List<Long> due = store.read(tx -> new PurgedBatches(tx).withFilesDue(cursor));
    if (due.isEmpty()) {
      return false;
    }
    Set<String> unarchived = takenTokens();
    // Under the batches' locks: once a place is free, a new file may come to stand there.
    store.change(
        tx -> {
          for (Batch batch : new PurgedBatches(tx).lockFilesDue(due)) {
            if (!unarchived.contains(batch.token())) {
              removeFiles(tx, batch);
            }
          }
        });
    cursor = due.get(due.size() - 1) + 1;
    return true;
  }

  private void removeFiles(Tx tx, Batch batch) {
    List<Path> paths = new ArrayList<>(archive.filesOf(batch));
    paths.addAll(archive.firstFilesOf(tx, batch));
    long before = files;
    for (Path file : paths) {
      try {
        files += Files.deleteIfExists(file) ? 1 : 0;
      } catch (IOException e) {
        LoggerFactory.getLogger(Purge.class)
            .warn("Retention cannot remove a file, and will try again: {}", Faults.describe(e));
        return;
      }
    }
    boolean gone = files > before || !store.isShared();
    new PurgedBatches(tx).filesGone(batch, gone ? Long.MAX_VALUE : tx.now() - WAIT_FOR_OTHER_NODES);
  }

  /** A batch whose file could not be archived yet must stay, or the file would be read anew. */
  private Set<String> takenTokens() throws IOException {
    try (Stream<Path> taken = Files.list(folders.taken())) {
      return taken.map(TakenFile::tokenOf).collect(Collectors.toSet());
    } catch (NoSuchFileException e) {
      return Set.of();
    }
  }

  private boolean aggregates() {
    List<Long> spent = store.read(tx -> new PurgedAggregates(tx).spent(cursor));
    if (spent.isEmpty()) {
      return false;
    }
    store.change(tx -> new PurgedAggregates(tx).delete(spent));
    cursor = spent.get(spent.size() - 1) + 1;
    return true;
  }
}
