package invoiceaggregator.ingest;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * Users' file names. They go through URIs, which carry a name's bytes whatever the locale; under
 * LANG=C a String does not.
 */
public final class FileNames {
  // Path.toUri would ask the disk whether it is a folder.
  private static final Pattern NEEDS_NO_ESCAPE = Pattern.compile("/[\\w./-]*");

  private FileNames() {}

  public static String of(Path file) {
    String path = isAscii(file.toString()) ? file.toString() : file.toUri().getPath();
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Whether the path's text leads back to it in this locale, as libraries that take text need. */
  public static boolean isNameable(Path path) {
    try {
      return Path.of(path.toString()).equals(path);
    } catch (InvalidPathException e) {
      return false;
    }
  }

  /** The file of that name in the folder. A separator in the name does not lead elsewhere. */
  static Path in(Path folder, String name) {
    String plain =
        (name.startsWith(".") ? "_" + name.substring(1) : name)
            .replace('/', '_')
            .replace('\0', '_');
    return isAscii(plain)
        ? folder.resolve(plain)
        : Path.of(URI.create(uriOf(folder) + "/" + encode(plain)));
  }

  /** Such a name needs no URI, the making of which asks the disk. */
  private static boolean isAscii(String name) {
    return US_ASCII.newEncoder().canEncode(name);
  }

  private static String uriOf(Path path) {
    String uri =
        NEEDS_NO_ESCAPE.matcher(path.toString()).matches()
            ? "file://" + path
            : path.toUri().toString();
    return uri.endsWith("/") ? uri.substring(0, uri.length() - 1) : uri;
  }

  static Path beside(Path file, String name) {
    return in(Objects.requireNonNull(file.getParent()), name);
  }

  static String encode(String name) {
    return URLEncoder.encode(name, UTF_8).replace("+", "%20").replace("*", "%2A");
  }

  /** How the store refers to a path: relative to the home if it is inside, so a home can move. */
  static String reference(Path home, Path path) {
    String base = uriOf(home) + "/";
    String uri = uriOf(path);
    return uri.startsWith(base) ? uri.substring(base.length()) : uri;
  }

  /** The path that a batch's {@code path} refers to. */
  public static Path resolve(Path home, String reference) {
    String base = uriOf(home) + "/";
    return Path.of(URI.create(reference.startsWith("file:/") ? reference : base + reference));
  }
}
