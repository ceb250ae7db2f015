package invoiceaggregator.work;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;
import org.apache.commons.io.function.IOConsumer;

/** Writes files that are never seen half-written, even after a power cut. */
public final class NewFile {

  private NewFile() {}

  /** Writes to a hidden name that only this writer uses, then renames. */
  public static void write(Path target, String writer, IOConsumer<OutputStream> content)
      throws IOException {
    Files.createDirectories(Objects.requireNonNull(target.getParent()));
    Path temporary = target.resolveSibling("." + writer + ".tmp");
    try {
      try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(temporary))) {
        content.accept(out);
      }
      publish(temporary, target);
    } catch (IOException | RuntimeException e) {
      Files.deleteIfExists(temporary);
      if (e.getClass() == IOException.class && e.getCause() == null) {
        // A full disk's message does not say which disk.
        var named = new FileSystemException(target.toString(), null, e.getMessage());
        named.addSuppressed(e);
        throw named;
      }
      throw e;
    }
  }

  public static void publish(Path temporary, Path target) throws IOException {
    sync(temporary);
    Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Forces a file, or a folder's list of names, to disk. */
  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
      channel.force(true);
    }
  }
}
