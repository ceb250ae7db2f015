package invoiceaggregator.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Drops files into a folder so that each appears whole. */
public final class Inbox {
  private Inbox() {}

  /** Writes a file's bytes. */
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  public static Path drop(Path inbox, String name, String text) {
    return drop(inbox, name, out -> out.write(text.getBytes(UTF_8)));
  }

  /** Drops a copy of the file, under its own name. */
  public static Path drop(Path inbox, Path file) {
    return drop(inbox, file.getFileName().toString(), out -> Files.copy(file, out));
  }

  public static Path drop(Path inbox, String name, Content content) {
    return Unchecked.get(
        () -> {
          Path partial = Files.createDirectories(inbox).resolve("." + name + ".tmp");
          try (var out = new BufferedOutputStream(Files.newOutputStream(partial), 1 << 16)) {
            content.writeTo(out);
          }
          return Files.move(partial, inbox.resolve(name), ATOMIC_MOVE);
        });
  }
}
