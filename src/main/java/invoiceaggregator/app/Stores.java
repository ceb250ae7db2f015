package invoiceaggregator.app;

import invoiceaggregator.store.Store;
import invoiceaggregator.store.StoreSettings;
import invoiceaggregator.store.UserDatabase;
import java.io.IOException;
import java.time.Clock;

/** Finds databases by the settings. */
public final class Stores {

  private static final String NAME =
      "([\\p{L}_][\\p{L}\\d_$]*|\"[\\p{L}\\d_ -]+\"|`[\\p{L}\\d_ -]+`|\\[[\\p{L}\\d_ -]+])";

  private Stores() {}

  /** The store, for a command. */
  public static Store open(Settings settings) {
    return Store.open(store(settings), Clock.systemUTC());
  }

  static StoreSettings store(Settings settings) {
    String url = settings.text("database.url");
    return database(settings, "database", url == null ? "jdbc:sqlite:data/invoices.db" : url);
  }

  /** The user's database below a prefix of the settings. */
  static UserDatabase userDatabase(Settings settings, String prefix, String nodeId)
      throws IOException {
    String url = prefix + ".url";
    return new UserDatabase(
        database(settings, prefix, settings.required(url)),
        url,
        settings.home().resolve("lib"),
        nodeId);
  }

  /** A table's name that is safe to put into SQL. */
  static String table(Settings settings, String key) {
    return name(settings, key, NAME + "(\\." + NAME + "){0,2}");
  }

  /** A column's name that is safe to put into SQL. */
  static String column(Settings settings, String key) {
    return name(settings, key, NAME);
  }

  private static String name(Settings settings, String key, String pattern) {
    String name = settings.required(key);
    if (!name.matches(pattern)) {
      throw settings.wrong(
          key, "write a name of letters, digits and _, in the database's quotes if it needs them");
    }
    return name;
  }

  /** The database below a prefix of the settings. An SQLite path is relative to the home. */
  private static StoreSettings database(Settings settings, String prefix, String url) {
    return new StoreSettings(
            url, settings.text(prefix + ".user"), settings.text(prefix + ".password"))
        .relativeTo(settings.home());
  }
}
