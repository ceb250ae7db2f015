package invoiceaggregator.simulation;

import invoiceaggregator.store.Store;
import invoiceaggregator.store.StoreSettings;
import invoiceaggregator.testing.Postgres;
import invoiceaggregator.testing.UserDb;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.FileUtils;

/** Gives each schedule a home and an empty store, copied from one that was migrated once. */
final class Site implements AutoCloseable {
  private static final Path MEMORY = Path.of(System.getProperty("simulation.homes", "/dev/shm"));

  private final Path folder;
  private final Path emptyStore;
  private final AtomicInteger plots = new AtomicInteger();
  private Postgres postgres;
  private String templateUrl;

  /** The store's address is also that of the user's tables, unless it is SQLite. */
  record Plot(Path home, String store, String staging, String totals) {}

  Site() throws IOException {
    folder =
        Files.isWritable(MEMORY)
            ? Files.createTempDirectory(MEMORY, "simulation")
            : Files.createTempDirectory("simulation");
    emptyStore = folder.resolve("empty.db");
    migrate("jdbc:sqlite:" + emptyStore);
  }

  Plot open(boolean cluster) throws IOException {
    String name = "schedule" + plots.incrementAndGet();
    Path home = Files.createDirectory(folder.resolve(name));
    if (cluster) {
      administer("CREATE DATABASE " + name + " TEMPLATE test1");
      return new Plot(home, urlOf(name), urlOf(name), urlOf(name));
    }
    Files.copy(emptyStore, home.resolve("store.db"));
    String prefix = "jdbc:sqlite:" + home;
    return new Plot(home, prefix + "/store.db", prefix + "/staging.db", prefix + "/totals.db");
  }

  void remove(Plot plot) throws IOException {
    FileUtils.deleteDirectory(plot.home.toFile());
    if (plot.store.startsWith("jdbc:postgresql:")) {
      administer("DROP DATABASE " + plot.home.getFileName() + " WITH (FORCE)");
    }
  }

  private void administer(String sql) {
    new UserDb(urlOf("postgres")).run(sql);
  }

  private synchronized String urlOf(String database) {
    if (postgres == null) {
      postgres = Postgres.start();
      templateUrl = postgres.newDatabase();
      // It is the nodes that crash here, and never the server.
      new UserDb(templateUrl).run("ALTER SYSTEM SET fsync = off", "SELECT pg_reload_conf()");
      migrate(templateUrl);
    }
    return templateUrl.replace("/test1?", "/" + database + "?");
  }

  private static void migrate(String url) {
    Store.open(new StoreSettings(url, null, null), Clock.systemUTC()).close();
  }

  @Override
  public synchronized void close() throws IOException {
    if (postgres != null) {
      postgres.close();
    }
    FileUtils.deleteDirectory(folder.toFile());
  }
}
