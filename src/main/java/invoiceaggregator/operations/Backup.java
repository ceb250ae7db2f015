package invoiceaggregator.operations;

import invoiceaggregator.model.SettingException;
import invoiceaggregator.store.SqliteCopy;
import invoiceaggregator.store.StoreSettings;
import invoiceaggregator.work.NewFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Objects;

/** A copy of an SQLite store as it was at one moment, taken without holding up its writer. */
public record Backup(Path file, long bytes) {
  /** Writes the copy, which only its owner can read. It has its name only once it is whole. */
  public static Backup write(StoreSettings settings, Path target) throws IOException {
    Path file = settings.file();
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
      return new Backup(target, Files.size(target));
    } finally {
      Files.deleteIfExists(partial);
    }
  }
}
