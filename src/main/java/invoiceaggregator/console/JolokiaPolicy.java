package invoiceaggregator.console;

import invoiceaggregator.console.ConsoleSettings.User;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import javax.management.ObjectName;
import org.jolokia.server.core.restrictor.policy.PolicyRestrictor;

/** What {@code hawtio/jolokia-access.xml} allows, narrowed for a read-only user. */
final class JolokiaPolicy extends PolicyRestrictor {
  private static final Pattern LOOKS_ONLY = Pattern.compile("(dump|browse|is|list).*");

  private final boolean readOnly;

  private JolokiaPolicy(InputStream policy, boolean readOnly) {
    super(policy);
    this.readOnly = readOnly;
  }

  static JolokiaPolicy of(User user) {
    try (InputStream policy =
        JolokiaPolicy.class.getResourceAsStream("/hawtio/jolokia-access.xml")) {
      return new JolokiaPolicy(policy, user.readOnly());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static boolean changes(String operation) {
    return !LOOKS_ONLY.matcher(operation).matches();
  }

  @Override
  public boolean isOperationAllowed(ObjectName name, String operation) {
    return super.isOperationAllowed(name, operation) && !(readOnly && changes(operation));
  }

  /** What may not be read is not listed either: an endpoint has its whole URI in its name. */
  @Override
  public boolean isObjectNameHidden(ObjectName name) {
    return !isAttributeReadAllowed(name, "*");
  }
}
