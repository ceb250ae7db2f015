package invoiceaggregator.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.model.Batch;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/**
 * A file in the inbox's .taken folder. Its name there is its batch's token, an underscore, and the
 * user's name for it in ASCII; so one rename claims a file and loses nothing about it.
 */
public record TakenFile(Path path, String token, String name) {
  private static final int LONGEST_NAME = 200;
  private static final Pattern INBOX_TOKEN =
      Pattern.compile("\\d{13}-\\p{XDigit}{7}-\\p{XDigit}{8}");
  private static final String REQUEST = "-http";
  private static final AtomicInteger TAKEN = new AtomicInteger();

  /** A token that sorts in the order of taking. */
  static String newToken(long now) {
    return String.format(
        Locale.ROOT,
        "%013d-%07x-%08x",
        now,
        TAKEN.getAndIncrement() & 0xFFFFFFF,
        ThreadLocalRandom.current().nextInt());
  }

  /** As {@link #newToken}, and telling whoever finds the file that it is a request's body. */
  static String newRequestToken(long now) {
    return newToken(now) + REQUEST;
  }

  Batch.Kind kind() {
    return token.endsWith(REQUEST) ? Batch.Kind.HTTP : Batch.Kind.FILE;
  }

  /** The place for a file that is about to be taken. The token is ASCII, without an underscore. */
  static TakenFile place(Path folder, String token, String name) throws IOException {
    String encoded = FileNames.encode(name);
    if (encoded.length() <= LONGEST_NAME && !name.endsWith(".camelLock")) {
      return new TakenFile(folder.resolve(token + "_" + encoded), token, name);
    }
    TakenFile file = new TakenFile(folder.resolve(token + "_"), token, name);
    Files.writeString(file.longName(), name);
    return file;
  }

  public static String tokenOf(Path path) {
    return partsOf(path)[0];
  }

  private static String[] partsOf(Path path) {
    return path.getFileName().toString().split("_", 2);
  }

  static TakenFile at(Path path) throws IOException {
    String[] parts = partsOf(path);
    if (parts.length == 1) {
      return new TakenFile(path, parts[0], parts[0]);
    }
    TakenFile file = new TakenFile(path, parts[0], URLDecoder.decode(parts[1], UTF_8));
    return parts[1].isEmpty()
        ? new TakenFile(path, parts[0], Files.readString(file.longName()))
        : file;
  }

  /** When it was taken, if its token says. */
  long takenAt(long otherwise) {
    return isFromInbox() || kind() == Batch.Kind.HTTP
        ? Long.parseLong(token.substring(0, 13))
        : otherwise;
  }

  boolean isFromInbox() {
    return INBOX_TOKEN.matcher(token).matches();
  }

  /** Tidies up after the file has been moved on. */
  void gone() throws IOException {
    if (path.getFileName().toString().equals(token + "_")) {
      Files.deleteIfExists(longName());
    }
  }

  private Path longName() {
    return path.resolveSibling("." + token + ".name");
  }
}
