package invoiceaggregator.ingest;

import invoiceaggregator.input.Reading;
import invoiceaggregator.work.Threads;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.function.Consumer;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gathers small files so that they share one commit, which would otherwise cost more than all the
 * rest of their reading. If anything goes wrong, nothing is committed and each is read on its own.
 */
final class SmallFiles {
  private static final Logger LOG = LoggerFactory.getLogger(SmallFiles.class);
  private static final long SMALL = 64 << 10;
  private static final long MOST_BYTES = 2 << 20;
  private static final int MOST_FILES = 200;

  private final BatchReader reader;
  private final Function<String, Reading> readings;
  private final Consumer<Path> read;
  private final ExecutorService archivers = Threads.pool("Archiving", 4);
  private final List<Path> files = new ArrayList<>();
  private long bytes;
  private List<CompletableFuture<Void>> archiving = List.of();

  /** {@code read} takes one file on from wherever it has got to, and deals with its faults. */
  SmallFiles(BatchReader reader, Function<String, Reading> readings, Consumer<Path> read) {
    this.reader = reader;
    this.readings = readings;
    this.read = read;
  }

  /** Takes the file if it is small. If not, those before it have been read on return. */
  boolean offer(Path file, long size) {
    boolean small = size <= SMALL && reader.canShareCommits();
    if (small) {
      files.add(file);
      bytes += size;
    }
    if (!small) {
      flush();
    } else if (files.size() == MOST_FILES || bytes > MOST_BYTES) {
      readGathered();
    }
    return small;
  }

  void flush() {
    readGathered();
    awaitArchiving();
  }

  private void awaitArchiving() {
    archiving.forEach(CompletableFuture::join);
    archiving = List.of();
  }

  private void readGathered() {
    List<Path> gathered = List.copyOf(files);
    files.clear();
    bytes = 0;
    boolean committed = gathered.size() > 1 && commitTogether(gathered);
    awaitArchiving();
    if (committed) {
      // Only the archiving is left. Its order does not matter, and the next files need not wait.
      archiving =
          gathered.stream()
              .map(file -> CompletableFuture.runAsync(() -> read.accept(file), archivers))
              .toList();
    } else {
      gathered.forEach(read);
    }
  }

  private boolean commitTogether(List<Path> gathered) {
    try {
      List<TakenFile> taken = new ArrayList<>();
      for (Path file : gathered) {
        taken.add(TakenFile.at(file));
      }
      return reader.commitTogether(taken, readings);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      LOG.debug("The files are read one by one, which reports the fault", e);
      return false;
    }
  }
}
