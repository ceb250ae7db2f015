package invoiceaggregator.ingest;

import invoiceaggregator.input.Glance;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Tells when a file has stopped changing. It goes by what it has seen between polls, since a copy
 * can give a file any modification time.
 */
final class Settling {
  private static final int TIMES_AS_LONG_MID_LINE = 5;

  private final long size;
  private final FileTime modified;
  private final @Nullable Object identity;
  private final long since = System.nanoTime();
  private int multiple;

  Settling(BasicFileAttributes seen) {
    size = seen.size();
    modified = seen.lastModifiedTime();
    identity = seen.fileKey();
  }

  boolean isUnchanged(BasicFileAttributes now) {
    return now.size() == size
        && now.lastModifiedTime().equals(modified)
        && Objects.equals(now.fileKey(), identity);
  }

  FileTime modified() {
    return modified;
  }

  boolean isSettled(Path file, Duration settle) throws IOException {
    long unchanged = System.nanoTime() - since;
    if (unchanged < settle.toNanos()) {
      return false;
    }
    if (multiple == 0) {
      multiple = size == 0 || Glance.endsMidLine(file) ? TIMES_AS_LONG_MID_LINE : 1;
    }
    return unchanged >= settle.toNanos() * multiple;
  }
}
