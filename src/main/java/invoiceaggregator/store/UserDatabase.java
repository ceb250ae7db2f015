package invoiceaggregator.store;

import invoiceaggregator.model.SettingException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.jdbc.datasource.AbstractDriverBasedDataSource;

/** A database of the user's, by a shipped driver or one from the home's lib/. It has no pool. */
public final class UserDatabase extends AbstractDriverBasedDataSource {
  private static final int NETWORK_MILLIS = 300_000;

  // Two copies of an embedded database's driver would lock each other out of its file.
  private static final Map<Path, ClassLoader> LIBRARIES = new ConcurrentHashMap<>();

  /** The databases whose ways are known. MySQL's are MariaDB's. */
  enum Brand {
    POSTGRES,
    MARIADB,
    SQLITE,
    OTHER
  }

  final Brand brand;
  private final Driver driver;

  /**
   * Finds the driver, and does not connect.
   *
   * @param setting the key of the URL, for messages
   */
  public UserDatabase(StoreSettings settings, String setting, Path lib, String nodeId)
      throws IOException {
    String url = settings.url();
    brand =
        switch (url.replaceFirst("(?s)^jdbc:(\\w+):.*", "$1")) {
          case "postgresql" -> Brand.POSTGRES;
          case "mariadb", "mysql" -> Brand.MARIADB;
          case "sqlite" -> Brand.SQLITE;
          default -> Brand.OTHER;
        };
    PostgresDialect.quietenDriver();
    driver = driverFor(url, setting, lib);
    setUrl(url);
    setUsername(settings.user());
    setPassword(settings.password());
    Properties properties = new Properties();
    properties.putAll(
        switch (brand) {
          // Text is bound to columns of any type. Results stay text, so a row always reads alike.
          case POSTGRES ->
              Map.of(
                  "ApplicationName", PostgresDialect.APPLICATION + nodeId,
                  "stringtype", "unspecified",
                  "prepareThreshold", "0",
                  "logServerErrorDetail", "false");
          case SQLITE -> Map.of("busy_timeout", "30000", "transaction_mode", "IMMEDIATE");
          case MARIADB, OTHER -> Map.of();
        });
    setConnectionProperties(properties);
  }

  private static URL[] jarsIn(Path lib) throws IOException {
    List<URL> jars = new ArrayList<>();
    if (Files.isDirectory(lib)) {
      try (DirectoryStream<Path> files = Files.newDirectoryStream(lib, "*.jar")) {
        for (Path jar : files) {
          jars.add(jar.toUri().toURL());
        }
      }
    }
    return jars.toArray(URL[]::new);
  }

  private static Driver driverFor(String url, String setting, Path lib) throws IOException {
    URL[] jars = jarsIn(lib);
    ClassLoader libraries =
        LIBRARIES.computeIfAbsent(
            lib, unused -> new URLClassLoader(jars, UserDatabase.class.getClassLoader()));
    try {
      for (Driver candidate : ServiceLoader.load(Driver.class, libraries)) {
        if (candidate.acceptsURL(url)) {
          return candidate;
        }
      }
    } catch (SQLException | ServiceConfigurationError | LinkageError e) {
      throw new SettingException("A driver in " + lib + " cannot be used: " + e.getMessage());
    }
    throw new SettingException(
        "No JDBC driver takes invoices.%s as it is written. PostgreSQL's and SQLite's are built in; put any other's jar into %s"
            .formatted(setting, lib));
  }

  /** Keeps a mistyped SQLite path from making an empty database. */
  void mustExist() {
    if (brand == Brand.SQLITE) {
      Objects.requireNonNull(getConnectionProperties()).setProperty("open_mode", "2");
    }
  }

  @Override
  protected Connection getConnectionFromDriver(Properties properties) throws SQLException {
    Connection connection = driver.connect(getUrl(), properties);
    try {
      if (brand == Brand.POSTGRES || brand == Brand.MARIADB) {
        // Stricter levels lock the gaps between rows, and so the inserts of others.
        connection.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
      }
      connection.setNetworkTimeout(Runnable::run, NETWORK_MILLIS);
    } catch (SQLFeatureNotSupportedException expected) {
      // An embedded database has no network.
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
    return connection;
  }
}
