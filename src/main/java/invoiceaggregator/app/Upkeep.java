package invoiceaggregator.app;

import invoiceaggregator.console.Access;
import invoiceaggregator.console.Api;
import invoiceaggregator.console.HealthServlet;
import invoiceaggregator.console.MetricsServlet;
import invoiceaggregator.console.WebServer;
import invoiceaggregator.ingest.Folders;
import invoiceaggregator.model.Faults;
import invoiceaggregator.model.Retention;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.operations.Backup;
import invoiceaggregator.operations.Purge;
import invoiceaggregator.operations.Purger;
import invoiceaggregator.operations.RefusedException;
import invoiceaggregator.store.Store;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Wires what keeps a service in order: retention, backups, health and metrics. */
public final class Upkeep implements AutoCloseable {
  private static final DateTimeFormatter BACKUP_NAME =
      DateTimeFormatter.ofPattern("'invoices-'yyyyMMdd'T'HHmmss.SSS'Z.db'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final Settings settings;
  private final Store store;
  private final Folders folders;
  private final @Nullable Purger purger;

  Upkeep(Settings settings, Store store, Folders folders) {
    this.settings = settings;
    this.store = store;
    this.folders = folders;
    Retention retention = retention(settings);
    this.purger = retention == null ? null : new Purger(store, folders, retention);
  }

  /** Null if everything is kept for ever. */
  private static @Nullable Retention retention(Settings settings) {
    Duration details = settings.optionalDuration("retention.details");
    Duration ids = settings.optionalDuration("retention.ids");
    if (details == null) {
      return ids == null ? null : new Retention(ids, ids);
    }
    if (ids != null && ids.compareTo(details) < 0) {
      throw settings.wrong("retention.ids", "it cannot be shorter than invoices.retention.details");
    }
    return new Retention(details, ids);
  }

  /** A pass of retention, for someone who has asked for one. */
  public static Purge purge(Settings settings, Store store) {
    Retention retention = retention(settings);
    if (retention == null) {
      throw new SettingException(
          "Everything is kept for ever: set invoices.retention.details or invoices.retention.ids");
    }
    Folders folders =
        new Folders(
            settings.home(),
            settings.path("inbox.directory"),
            settings.path("archive.directory"),
            settings.path("rejected.directory"),
            settings.data().resolve("spool"));
    return new Purge(store, folders, retention);
  }

  public static Backup backup(Settings settings, Path target) throws IOException {
    return Backup.write(Stores.store(settings), target);
  }

  Api addTo(Api api) {
    return api.withUpkeep(() -> purge(settings, store), this::backupInData);
  }

  /** A caller of the API has no say in the path, or a login would let them write anywhere. */
  private Backup backupInData() {
    try {
      return backup(
          settings, settings.data().resolve("backups").resolve(BACKUP_NAME.format(Instant.now())));
    } catch (IOException e) {
      throw new RefusedException("The backup failed: " + Faults.describe(e));
    }
  }

  void mount(WebServer web) {
    web.mount("/health", Access.OPEN, new HealthServlet(store));
    web.mount("/metrics", Access.LOGIN, new MetricsServlet(store, folders));
  }

  void start() {
    if (purger != null) {
      purger.start();
    }
  }

  void wake() {
    if (purger != null) {
      purger.wake();
    }
  }

  /** For {@code run --once}, which has no background. */
  void purgeIfSet() throws IOException {
    if (purger != null) {
      purger.purgeNow();
    }
  }

  @Override
  public void close() {
    if (purger != null) {
      purger.close();
    }
  }
}
