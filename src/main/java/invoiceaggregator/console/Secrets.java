package invoiceaggregator.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Makes and compares passwords and tokens. */
final class Secrets {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Secrets() {}

  static String random() {
    var bytes = new byte[16];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }

  /** The time this takes depends on the guess alone. */
  static boolean match(String guess, String secret) {
    return MessageDigest.isEqual(guess.getBytes(UTF_8), secret.getBytes(UTF_8));
  }
}
