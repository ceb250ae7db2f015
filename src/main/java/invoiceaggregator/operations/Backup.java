package invoiceaggregator.operations;

import invoiceaggregator.model.SettingException;
import invoiceaggregator.store.SqliteCopy;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.StoreSettings;
import invoiceaggregator.work.NewFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;

/** Copies a live SQLite store as it was at one moment, without holding up its writer. */
public final class Backup {
  private Backup() {}

  /**
   * Writes the copy, which only its owner can read. It has its name only once it is whole.
   *
   * @return its size in bytes
   */
  public static long write(StoreSettings settings, Path target) throws IOException {
    Path file = Store.fileOf(settings);
    if (file == null) {
      throw new SettingException(
          "backup copies SQLite stores only. For PostgreSQL, use pg_dump --format=custom --file FILE DATABASE");
    }
    if (!Files.isRegularFile(file)) {
      throw new SettingException("There is no store at " + file + "; check --home");
    }
    if (Files.exists(target, LinkOption.NOFOLLOW_LINKS)) {
      throw new SettingException(target + " exists already, and is never overwritten");
    }
    Path folder = Objects.requireNonNull(target.toAbsolutePath().getParent());
    Path partial = Files.createTempFile(Files.createDirectories(folder), ".backup", ".tmp");
    try {
      SqliteCopy.write(settings, partial);
      NewFile.sync(partial);
      Files.move(partial, target);
      NewFile.sync(folder);
      return Files.size(target);
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
