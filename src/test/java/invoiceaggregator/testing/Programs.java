package invoiceaggregator.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Finds and runs the machine's programs. */
public final class Programs {
  public static final boolean ROOT = "root".equals(System.getProperty("user.name"));

  private Programs() {}

  /** The program on the PATH, or else in one of the other folders. */
  static Optional<Path> find(String name, List<Path> otherFolders) {
    Stream<Path> path =
        Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator)).map(Path::of);
    return Stream.concat(path, otherFolders.stream())
        .map(folder -> folder.resolve(name).toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst();
  }

  /** Runs a command to its end and returns its output, or fails with that. */
  public static String run(List<String> command) {
    // A server's own user may not be allowed into the working directory.
    var builder = new ProcessBuilder(command).directory(new File("/")).redirectErrorStream(true);
    Process process = Unchecked.get(builder::start);
    String output = new String(Unchecked.get(process.getInputStream()::readAllBytes), UTF_8);
    if (Unchecked.get(process::waitFor) != 0) {
      throw new IllegalStateException(String.join(" ", command) + " failed:\n" + output);
    }
    return output;
  }

  /** A new folder for a server. Servers refuse to run as root, so root hands it to their user. */
  static Path serverFolder(String user) {
    Path folder = Unchecked.get(() -> Files.createTempDirectory("invoices-" + user + "-"));
    if (ROOT) {
      run(List.of("chown", user, folder.toString()));
    }
    return folder;
  }

  static String read(Path output) {
    // Unlike readString, this accepts a character that is only half written.
    return new String(Unchecked.get(() -> Files.readAllBytes(output)), UTF_8);
  }

  static List<String> concat(List<String> first, String... rest) {
    return Stream.concat(first.stream(), Stream.of(rest)).toList();
  }
}
