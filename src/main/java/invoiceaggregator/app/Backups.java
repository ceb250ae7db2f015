package invoiceaggregator.app;

import invoiceaggregator.model.Faults;
import invoiceaggregator.operations.Backup;
import invoiceaggregator.operations.RefusedException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Backs up the store that the settings name. */
public final class Backups {
  private static final DateTimeFormatter BACKUP_NAME =
      DateTimeFormatter.ofPattern("'invoices-'yyyyMMdd'T'HHmmss.SSS'Z.db'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private Backups() {}

  public static Backup write(Settings settings, Path target) throws IOException {
    return Backup.write(Stores.store(settings), target);
  }

  /** A caller of the API has no say in the path, or a login would let them write anywhere. */
  static Backup writeInData(Settings settings) {
    try {
      return write(
          settings, settings.data().resolve("backups").resolve(BACKUP_NAME.format(Instant.now())));
    } catch (IOException e) {
      throw new RefusedException("The backup failed: " + Faults.describe(e));
    }
  }
}
