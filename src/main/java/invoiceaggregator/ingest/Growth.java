package invoiceaggregator.ingest;

import invoiceaggregator.model.Batch;
import invoiceaggregator.work.NewFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches files that were archived or rejected lately. A writer that only paused still has its file
 * open, so the rest arrives there; a copy then goes back to .taken, to continue its batch.
 */
final class Growth {
  /** At a start, files this old get one look, since a run by cron may be days after the last. */
  static final long LOOK_BACK_MILLIS = Duration.ofDays(40).toMillis();

  private static final long WATCH_MILLIS = Duration.ofDays(1).toMillis();
  static final int MOST_FILES = 10_000;
  private static final long LONGEST_PAUSE = 60_000;
  private static final Logger LOG = LoggerFactory.getLogger(Growth.class);

  private static final class Watch {
    final Batch batch;
    final Path file;
    long nextLook;
    @Nullable Settling settling;

    Watch(Batch batch, Path file) {
      this.batch = batch;
      this.file = file;
    }
  }

  private final Folders folders;
  private final Duration settle;
  private final Clock clock;
  private final Map<Long, Watch> watches = new LinkedHashMap<>();

  Growth(Folders folders, Duration settle, Clock clock) {
    this.folders = folders;
    this.settle = settle;
    this.clock = clock;
  }

  static boolean isWatched(Batch batch) {
    return batch.kind() == Batch.Kind.FILE && batch.rereads() == 0;
  }

  /** Where a file stays while it is watched, if the archive is on another disk and has a copy. */
  static Path originalOf(Folders folders, Batch batch) {
    return folders.taken().resolve("." + batch.token() + ".original");
  }

  synchronized void watch(Batch batch) throws IOException {
    Path file = originalOf(folders, batch);
    for (String place : Arrays.asList(batch.firstPath(), batch.path())) {
      if (place != null && !Files.exists(file)) {
        file = FileNames.resolve(folders.home(), place);
      }
    }
    watches.put(batch.id(), new Watch(batch, file));
    if (watches.size() > MOST_FILES) {
      end(watches.values().iterator().next());
    }
  }

  private void end(Watch watch) throws IOException {
    watches.remove(watch.batch.id());
    Files.deleteIfExists(originalOf(folders, watch.batch));
  }

  /** Whether a file has not been looked at since it was archived, or has grown and is settling. */
  synchronized boolean isWaiting() {
    return watches.values().stream()
        .anyMatch(watch -> watch.nextLook == 0 || watch.settling != null);
  }

  synchronized void look() throws IOException {
    long now = clock.millis();
    for (Watch watch : List.copyOf(watches.values())) {
      if (watch.nextLook <= now || watch.settling != null) {
        long age = now - watch.batch.finishedAt();
        watch.nextLook = now + Math.min(LONGEST_PAUSE, age / 4);
        try {
          look(watch, age);
        } catch (NoSuchFileException e) {
          end(watch);
        }
      }
    }
  }

  private void look(Watch watch, long age) throws IOException {
    Batch batch = watch.batch;
    BasicFileAttributes now = Files.readAttributes(watch.file, BasicFileAttributes.class);
    if (now.size() == batch.length()) {
      watch.settling = null;
      if (age > WATCH_MILLIS) {
        end(watch);
      }
      return;
    }
    if (watch.settling == null || !watch.settling.isUnchanged(now)) {
      watch.settling = new Settling(now);
    }
    if (!watch.settling.isSettled(watch.file, settle)) {
      return;
    }
    if (Digests.of(watch.file, batch.length()).equals(batch.hash())) {
      LOG.info("{} has grown since it was read, and its rest will be counted", batch.name());
      copyToTaken(folders, watch.file, batch);
    } else {
      LOG.warn(
          "{} was changed after it was read; drop it into the inbox to have it read again",
          watch.file);
    }
    watches.remove(batch.id());
  }

  /** Has the inbox read an archived file as the given batch. */
  static void copyToTaken(Folders folders, Path file, Batch batch) throws IOException {
    TakenFile taken = TakenFile.place(folders.taken(), batch.token(), batch.name());
    if (!Files.exists(taken.path())) {
      NewFile.write(
          taken.path(),
          batch.token() + "." + ProcessHandle.current().pid(),
          out -> Files.copy(file, out));
    }
  }
}
