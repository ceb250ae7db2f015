package invoiceaggregator.store;

import invoiceaggregator.model.Faults;
import invoiceaggregator.model.SettingException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.Objects;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;

/** Brings a store to this release's format. */
final class Schema {
  /** The number of the last migration in db/migration. */
  static final int VERSION = 1;

  private static final String HISTORY = "invoices_schema_history";

  private static final long MIGRATION_LOCK = 0x696e_766f_6963_6573L;
  private static final Object CREATING_FILE = new Object();

  private Schema() {}

  /** Creates or migrates the store if need be. */
  static void prepare(Store store, DataSource writers) {
    Dialect dialect = store.dialect;
    Path file = dialect.file();
    if ((file == null || Files.exists(file)) && isCurrent(store)) {
      return;
    }
    if (file == null) {
      // Nodes that start together must not race to create Flyway's own table.
      store.look(
          tx -> {
            dialect.lock(tx, MIGRATION_LOCK);
            migrate(writers, dialect);
          });
      return;
    }
    synchronized (CREATING_FILE) {
      try {
        Files.createDirectories(Objects.requireNonNull(file.getParent()));
        try (FileChannel guard =
                FileChannel.open(
                    file.resolveSibling(file.getFileName() + ".migration.lock"),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE);
            FileLock unused = guard.lock()) {
          migrate(writers, dialect);
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Whether there is nothing to migrate. Asking Flyway would add most of a second to a command. */
  private static boolean isCurrent(Store store) {
    long found;
    try {
      found =
          store.read(
              tx ->
                  tx.number(
                      "SELECT max(CAST(version AS INTEGER)) FROM " + HISTORY + " WHERE success"));
    } catch (StoreException e) {
      if (String.valueOf(e.getMessage()).contains(HISTORY)) {
        return false;
      }
      throw e;
    }
    if (found > VERSION) {
      throw new SettingException(
          "The store is in format %d, from a newer release; this one reads up to format %d. Run the newer release, or restore a backup."
              .formatted(found, VERSION));
    }
    return found == VERSION;
  }

  private static void migrate(DataSource source, Dialect dialect) {
    try {
      Flyway.configure(Schema.class.getClassLoader())
          .dataSource(source)
          .table(HISTORY)
          .placeholders(dialect.schemaWords())
          // The database may hold other tables already, such as a staging table.
          .baselineOnMigrate(true)
          .baselineVersion("0")
          .lockRetryCount(120)
          .load()
          .migrate();
    } catch (FlywayException e) {
      throw new StoreException(
          Objects.requireNonNullElse(
              Faults.find(e, SQLException.class), new SQLException(e.getMessage(), e)));
    }
  }
}
