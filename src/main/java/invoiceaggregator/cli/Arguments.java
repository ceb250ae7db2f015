package invoiceaggregator.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.ingest.FileNames;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Java decodes its arguments by the locale, and under LANG=C, as in cron, loses every byte beyond
 * ASCII. Linux still has them.
 */
final class Arguments {
  private static final char LOST = '\uFFFD';
  private static final Path COMMAND_LINE = Path.of("/proc/self/cmdline");
  private static final Map<String, byte[]> RECOVERED = new ConcurrentHashMap<>();

  private Arguments() {}

  /** The arguments, with those that the locale could not decode taken as UTF-8. */
  static String[] ofThisProcess(String[] decoded) throws IOException {
    if (Arrays.stream(decoded).allMatch(text -> text.indexOf(LOST) < 0)
        || !Files.isReadable(COMMAND_LINE)) {
      return decoded;
    }
    // Each word ends with a zero, and ours come last.
    String[] words = Files.readString(COMMAND_LINE, ISO_8859_1).split("\0", -1);
    int first = words.length - 1 - decoded.length;
    String[] arguments = decoded.clone();
    for (int i = 0; first >= 0 && i < arguments.length; i++) {
      if (decoded[i].indexOf(LOST) >= 0) {
        byte[] bytes = words[first + i].getBytes(ISO_8859_1);
        arguments[i] = new String(bytes, UTF_8);
        RECOVERED.put(arguments[i], bytes);
      }
    }
    return arguments;
  }

  /** The path that an argument names. A URI carries its bytes, whatever the locale. */
  static Path path(String argument) {
    byte[] bytes = RECOVERED.get(argument);
    if (bytes == null) {
      return Path.of(argument);
    }
    String base = argument.startsWith("/") ? "file://" : Path.of("").toUri().toString();
    String escaped = HexFormat.of().withPrefix("%").formatHex(bytes).replace("%2f", "/");
    return Path.of(URI.create(base + escaped));
  }

  /** The file, or a link to it with a name that java.io can open in this locale. */
  static Path nameable(Path file) throws IOException {
    if (FileNames.isNameable(file)) {
      return file;
    }
    Path link = Files.createTempDirectory("invoices").resolve("file");
    Objects.requireNonNull(link.getParent()).toFile().deleteOnExit();
    link.toFile().deleteOnExit();
    return Files.createSymbolicLink(link, file.toAbsolutePath());
  }
}
