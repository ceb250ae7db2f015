package invoiceaggregator.ingest;

import invoiceaggregator.input.BatchFile;
import invoiceaggregator.input.Reading;
import invoiceaggregator.model.Faults;
import invoiceaggregator.work.Threads;
import java.io.Closeable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reads the next slice while one is being committed, be it of the same file or the next. Which file
 * comes next is a guess, and a wrong one is thrown away.
 */
final class ReadAhead implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ReadAhead.class);
  private static final long WORTH_A_GUESS = 256 << 10;
  private static final long SECONDS_TO_KEEP = 60;

  private record Guess(Slicer.Job job, CompletableFuture<Slicer> slicer) {}

  private final ExecutorService threads = Threads.pool("Reading ahead", 4);
  private final AtomicReference<Guess> guess = new AtomicReference<>();

  Slicer open(Slicer.Job job) throws IOException {
    Guess guessed = takeGuess(job);
    return guessed != null ? await(guessed.slicer) : Slicer.open(job);
  }

  private @Nullable Guess takeGuess(Slicer.Job job) {
    Guess guessed = guess.get();
    return guessed != null && guessed.job.equals(job) && guess.compareAndSet(guessed, null)
        ? guessed
        : null;
  }

  /**
   * Begins to read whatever follows the slice that was taken. Closing waits for the slicer, even
   * after a failure, since that must not be closed under the other thread.
   */
  Closeable next(Slicer slicer, Function<String, Reading> readings) {
    if (!slicer.hasMore()) {
      guessAfter(slicer.job(), readings);
      return () -> {};
    }
    Future<?> cutting =
        threads.submit(
            () -> {
              slicer.cut();
              return true;
            });
    return () -> await(cutting);
  }

  /** Begins on the file that was taken after the one whose last slice is being committed. */
  private void guessAfter(Slicer.Job current, Function<String, Reading> readings) {
    Path path = current.bytes().path();
    if (current.bytes().length() < WORTH_A_GUESS || current.reading().route() != null) {
      return;
    }
    try (Stream<Path> taken = Files.list(path.resolveSibling(""))) {
      Path next =
          taken
              .filter(file -> file.compareTo(path) > 0)
              .min(Comparator.naturalOrder())
              .orElse(null);
      String name = next == null ? "" : TakenFile.at(next).name();
      if (next != null && readings.apply(name).route() == null) {
        begin(
            new Slicer.Job(
                new BatchFile(next, Files.size(next), name),
                readings.apply(name),
                0,
                current.mostEntries()));
      }
    } catch (IOException e) {
      LOG.debug("The next file is not read ahead", e);
    }
  }

  private void begin(Slicer.Job job) {
    Guess next = new Guess(job, CompletableFuture.supplyAsync(() -> openUnchecked(job), threads));
    drop(guess.getAndSet(next));
    // Another node may read the file. This must not refer to the guess, which would keep its slice.
    CompletableFuture.delayedExecutor(SECONDS_TO_KEEP, TimeUnit.SECONDS)
        .execute(() -> drop(takeGuess(job)));
  }

  private static Slicer openUnchecked(Slicer.Job job) {
    try {
      return Slicer.open(job);
    } catch (IOException e) {
      throw new CompletionException(e);
    }
  }

  private static void drop(@Nullable Guess wrong) {
    if (wrong != null) {
      var unused = wrong.slicer.thenAccept(IOUtils::closeQuietly);
    }
  }

  private static <T> T await(Future<T> future) throws IOException {
    try {
      return future.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof RuntimeException unchecked) {
        throw unchecked;
      }
      throw e.getCause() instanceof IOException disk
          ? disk
          : new IOException(Faults.describe(e), e);
    }
  }

  @Override
  public void close() {
    drop(guess.getAndSet(null));
    threads.shutdownNow();
  }
}
