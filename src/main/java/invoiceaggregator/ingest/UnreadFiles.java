package invoiceaggregator.ingest;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;

/** The files that have arrived and are not archived yet, whether taken or not. */
public record UnreadFiles(int count, long oldestMillis) {
  public static UnreadFiles in(Folders folders) throws IOException {
    // A copy can bring any modification time with it; the time of the last change is our own.
    String arrival =
        folders.inbox().getFileSystem().supportedFileAttributeViews().contains("unix")
            ? "unix:ctime"
            : "creationTime";
    int count = 0;
    long now = System.currentTimeMillis();
    long oldest = now;
    for (Path folder : List.of(folders.inbox(), folders.taken())) {
      if (!Files.isDirectory(folder)) {
        continue;
      }
      try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, UnreadFiles::isInput)) {
        for (Path file : files) {
          try {
            oldest = Math.min(oldest, ((FileTime) Files.getAttribute(file, arrival)).toMillis());
            count++;
          } catch (NoSuchFileException e) {
            // It has just moved on.
          }
        }
      }
    }
    return new UnreadFiles(count, now - oldest);
  }

  private static boolean isInput(Path file) {
    return !Arrivals.isLeftAlone(file) && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS);
  }
}
