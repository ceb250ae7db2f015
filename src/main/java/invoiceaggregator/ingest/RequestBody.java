package invoiceaggregator.ingest;

import invoiceaggregator.input.Glance;
import invoiceaggregator.work.NewFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Objects;
import java.util.UUID;

/** A request's body, under a hidden name in .taken, so that one rename makes it a taken file. */
record RequestBody(Path path, String hash) implements AutoCloseable {
  private static final String SUFFIX = ".request";
  private static final Duration ABANDONED = Duration.ofHours(1);
  private static final int SMALL_BYTES = 128 * 1024;

  static RequestBody receive(InputStream in, Path folder) throws IOException {
    Path path = Files.createDirectories(folder).resolve("." + UUID.randomUUID() + SUFFIX);
    MessageDigest digest = Digests.sha256();
    try (OutputStream out = new DigestOutputStream(Files.newOutputStream(path), digest)) {
      in.transferTo(out);
    } catch (IOException | RuntimeException e) {
      Files.deleteIfExists(path);
      throw e;
    }
    return new RequestBody(path, HexFormat.of().formatHex(digest.digest()));
  }

  /** Removes what a crash left behind. A recent body may be another node's. */
  static void tidy(Path folder) throws IOException {
    try (DirectoryStream<Path> bodies = Files.newDirectoryStream(folder, ".*" + SUFFIX)) {
      for (Path body : bodies) {
        if (System.currentTimeMillis() - body.toFile().lastModified() > ABANDONED.toMillis()) {
          Files.deleteIfExists(body);
        }
      }
    }
  }

  /** Whether it can hold only a few entries. */
  boolean isSmall() throws IOException {
    return Files.size(path) <= SMALL_BYTES && !Glance.isPacked(path);
  }

  /** From here on it is read to its end, whatever becomes of the request or of this process. */
  void publish(TakenFile file) throws IOException {
    NewFile.publish(path, file.path());
    NewFile.sync(Objects.requireNonNull(path.getParent()));
  }

  @Override
  public void close() throws IOException {
    Files.deleteIfExists(path);
  }
}
