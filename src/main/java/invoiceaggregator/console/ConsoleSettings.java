package invoiceaggregator.console;

import invoiceaggregator.model.SettingException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code invoices.console.*} settings.
 *
 * @param enabled whether Hawtio is served; what is mounted answers either way
 * @param port 0 picks a free one
 * @param publicUrl the address that others use, if a proxy stands in front
 */
public record ConsoleSettings(
    boolean enabled,
    String host,
    int port,
    @Nullable String publicUrl,
    List<User> users,
    @Nullable Tls tls) {
  private static final Pattern ORIGIN =
      Pattern.compile("https?://([\\w.-]+|\\[[\\p{XDigit}:]+])(:\\d{1,5})?/?");

  public ConsoleSettings {
    if (publicUrl != null) {
      if (!ORIGIN.matcher(publicUrl).matches()) {
        throw new SettingException(
            "invoices.console.public-url must be a scheme, a host and perhaps a port, with no path, such as https://invoices.example.com.");
      }
      publicUrl = publicUrl.replaceFirst("/$", "");
    }
    users = List.copyOf(users);
    var names = new HashSet<String>();
    for (User user : users) {
      if (!names.add(user.name())) {
        throw new SettingException(
            "The console user " + user.name() + " is set up twice. Rename one.");
      }
    }
  }

  /** Whether browsers reach us by HTTPS, our own or a proxy's. */
  boolean https() {
    return publicUrl == null ? tls != null : publicUrl.startsWith("https:");
  }

  /** Someone who may log in. A read-only user may look and change nothing. */
  public record User(String name, String password, boolean readOnly) {
    public User {
      // Basic authentication ends the name at the first colon.
      if (name.isBlank() || name.contains(":")) {
        throw new SettingException("A console user's name may not be empty or contain a colon.");
      }
      if (password.isBlank()) {
        throw new SettingException("The console user " + name + " needs a password.");
      }
    }

    @Override
    public String toString() {
      return readOnly ? name + " (read-only)" : name;
    }
  }

  /** A PKCS12 or JKS keystore with the server's key and certificate. */
  public record Tls(Path keystore, String password) {
    @Override
    public String toString() {
      return keystore.toString();
    }
  }
}
