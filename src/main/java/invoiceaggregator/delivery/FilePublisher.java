package invoiceaggregator.delivery;

import invoiceaggregator.work.NewFile;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;

/**
 * The step after the file endpoint, which never syncs. It forces the file to disk, and only then
 * gives a file named {@code .NAME.NODE.tmp} its NAME.
 */
public final class FilePublisher implements Processor {
  public static final String BEAN = "publishFile";

  private static final String COLLECTED = "filesToPublish";
  private static final long ABANDONED_AFTER = Duration.ofMinutes(10).toMillis();

  private record Collected(List<Path> files) {}

  private final String suffix;
  private final Set<Path> unsynced = ConcurrentHashMap.newKeySet();

  public FilePublisher(String nodeId) {
    this.suffix = "." + nodeId + ".tmp";
  }

  /** Has this step only list the exchange's files. The caller then syncs and names them. */
  static void collectInto(List<Path> files, Exchange exchange) {
    exchange.setProperty(COLLECTED, new Collected(files));
  }

  @Override
  public void process(Exchange exchange) throws IOException {
    Path file =
        Path.of(exchange.getMessage().getHeader(Exchange.FILE_NAME_PRODUCED, String.class))
            .toAbsolutePath();
    if (exchange.getProperty(COLLECTED) instanceof Collected collected) {
      collected.files.add(file);
    } else {
      NewFile.sync(file);
      name(file);
    }
  }

  /** Gives a file that is on disk its name. */
  void name(Path file) throws IOException {
    String name = file.getFileName().toString();
    if (name.startsWith(".") && name.endsWith(suffix)) {
      Files.move(
          file,
          file.resolveSibling(name.substring(1, name.length() - suffix.length())),
          StandardCopyOption.ATOMIC_MOVE);
    }
    unsynced.add(Objects.requireNonNull(file.getParent()));
  }

  /** Makes the new names durable, once for many files. */
  synchronized void syncFolders() throws IOException {
    for (Path folder : Set.copyOf(unsynced)) {
      unsynced.remove(folder);
      try {
        NewFile.sync(folder);
      } catch (NoSuchFileException e) {
        // A consumer has taken the folder, with the files in it.
      } catch (IOException e) {
        unsynced.add(folder);
        throw e;
      }
    }
  }

  /** Removes the temporary files that a dead node left behind. */
  public static void tidy(Path folder, String deadNode) throws IOException {

    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(folder, ".*.????????-????-????.tmp")) {
      for (Path file : files) {
        if (file.toString().endsWith("." + deadNode + ".tmp")
            || file.toFile().lastModified() < System.currentTimeMillis() - ABANDONED_AFTER) {
          Files.deleteIfExists(file);
        }
      }
    }
  }
}
