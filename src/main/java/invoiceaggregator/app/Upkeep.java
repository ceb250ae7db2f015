package invoiceaggregator.app;

import invoiceaggregator.ingest.Folders;
import invoiceaggregator.model.Retention;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.operations.Purge;
import invoiceaggregator.operations.Purger;
import invoiceaggregator.store.Store;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Wires retention. */
public final class Upkeep implements AutoCloseable {

  private final @Nullable Purger purger;

  Upkeep(Settings settings, Store store, Folders folders) {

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
    Folders folders = NodeFolders.of(settings, NodeFolders.spools(settings));
    return new Purge(store, folders, retention);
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
