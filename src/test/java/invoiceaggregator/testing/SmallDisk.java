package invoiceaggregator.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A folder on a file system of its own, which a test can fill. */
public final class SmallDisk implements AutoCloseable {
  private final Path filler;
  private final Cleanup unmount;

  private SmallDisk(Path folder) {
    filler = folder.resolve(".filler");
    unmount = new Cleanup("umount -l \"$1\"", List.of(folder.toString()));
  }

  /** Empty where this process may not mount. */
  public static Optional<SmallDisk> at(Path folder) throws IOException {
    Files.createDirectories(folder);
    try {
      Programs.run(
          List.of("sh", "-c", "mount -t tmpfs -o size=32m tmpfs \"$0\"", folder.toString()));
      return Optional.of(new SmallDisk(folder));
    } catch (IllegalStateException e) {
      return Optional.empty();
    }
  }

  /** Leaves about this many bytes free. */
  public void fill(int leaving) throws IOException {
    Files.write(
        filler, new byte[(int) Files.getFileStore(filler.getParent()).getUsableSpace() - leaving]);
  }

  public void free() throws IOException {
    Files.delete(filler);
  }

  @Override
  public void close() {
    unmount.run();
  }
}
