package invoiceaggregator.app;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The routes, settings and samples inside the jar. */
public final class Shipped {
  public static final String SETTINGS = "config/application.properties";

  // Indexing the jar costs more than all the rest of a warm start.
  private static final Map<String, List<String>> LISTINGS = new ConcurrentHashMap<>();

  private Shipped() {}

  public static byte[] read(String name) {
    try (InputStream in = Shipped.class.getResourceAsStream("/shipped/" + name)) {
      return Objects.requireNonNull(in, name).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The names of the files in a shipped folder, sorted. */
  public static List<String> list(String folder) throws IOException {
    if (!LISTINGS.containsKey(folder)) {
      LISTINGS.put(folder, names("shipped/" + folder + "/"));
    }
    return Objects.requireNonNull(LISTINGS.get(folder));
  }

  private static List<String> names(String folder) throws IOException {
    Path code;
    try {
      code = Path.of(Shipped.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    } catch (URISyntaxException e) {
      throw new IOException(e);
    }
    try (FileSystem jar = Files.isDirectory(code) ? null : FileSystems.newFileSystem(code);
        Stream<Path> files = Files.list((jar == null ? code : jar.getPath("/")).resolve(folder))) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }
}
