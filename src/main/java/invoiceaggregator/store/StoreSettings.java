package invoiceaggregator.store;

import invoiceaggregator.model.SettingException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** How to reach a database. */
public record StoreSettings(String url, @Nullable String user, @Nullable String password) {
  private static final String SQLITE = "jdbc:sqlite:";

  /** The SQLite file, or null for PostgreSQL. */
  public @Nullable Path file() {

    if (url.startsWith(SQLITE)) {
      String place = url.substring(SQLITE.length()).replaceFirst("\\?.*", "");
      if (place.startsWith("file:")) {
        place =
            URLDecoder.decode(
                place.substring("file:".length()).replace("+", "%2B"), StandardCharsets.UTF_8);
      }
      return Path.of(place).toAbsolutePath();
    }
    if (url.startsWith("jdbc:postgresql:")) {
      return null;
    }
    throw new SettingException(
        "invoices.database.url must start with jdbc:postgresql: or jdbc:sqlite:");
  }

  /** The same, with an SQLite path taken as relative to the folder. */
  public StoreSettings relativeTo(Path folder) {
    if (!url.startsWith(SQLITE) || url.startsWith(SQLITE + "file:")) {
      return this;
    }
    String[] parts = url.substring(SQLITE.length()).split("(?=\\?)", 2);
    Path file = folder.resolve(parts[0]);
    // The driver would take a question mark in a plain path for the start of its parameters.
    String place =
        file.toString().contains("?") ? "file:" + file.toUri().getRawPath() : file.toString();
    return new StoreSettings(SQLITE + place + (parts.length > 1 ? parts[1] : ""), user, password);
  }

  /** Without the parameters, which may hold a password. */
  @Override
  public String toString() {
    return url.replaceFirst("[?;].*", "").replaceFirst("//[^/]*@", "//");
  }
}
