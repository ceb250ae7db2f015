package invoiceaggregator.app;

import invoiceaggregator.store.Store;
import invoiceaggregator.store.StoreSettings;
import java.nio.file.Path;
import java.time.Clock;

/** Finds databases by the settings. */
public final class Stores {
  private static final String SQLITE = "jdbc:sqlite:";

  private Stores() {}

  /** The store, for a command. */
  public static Store open(Settings settings) {
    return Store.open(store(settings), Clock.systemUTC());
  }

  static StoreSettings store(Settings settings) {
    String url = settings.text("database.url");
    return database(settings, "database", url == null ? SQLITE + "data/invoices.db" : url);
  }

  /** The database below a prefix of the settings. An SQLite path is relative to the home. */
  static StoreSettings database(Settings settings, String prefix, String url) {
    String resolved = url;
    if (url.startsWith(SQLITE) && !url.startsWith(SQLITE + "file:")) {
      Path file = settings.home().resolve(url.substring(SQLITE.length()));
      resolved = SQLITE + file;
    }
    return new StoreSettings(
        resolved, settings.text(prefix + ".user"), settings.text(prefix + ".password"));
  }
}
