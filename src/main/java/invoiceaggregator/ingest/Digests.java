package invoiceaggregator.ingest;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.apache.commons.io.IOUtils;

/** SHA-256, in hexadecimal. */
final class Digests {
  private Digests() {}

  /** Of a file's first bytes, or of all of them if it has fewer. */
  static String of(Path file, long length) throws IOException {
    MessageDigest digest = sha256();
    try (InputStream in = Files.newInputStream(file)) {
      IOUtils.copyLarge(
          in, new DigestOutputStream(OutputStream.nullOutputStream(), digest), 0, length);
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
