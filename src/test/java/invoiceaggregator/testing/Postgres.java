package invoiceaggregator.testing;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

/** A throw-away PostgreSQL server on loopback, with the default durability. */
public final class Postgres implements AutoCloseable {
  private static Postgres shared;

  private final Path folder = Programs.serverFolder("postgres");
  private final String data = folder.resolve("data").toString();
  private final Path log = folder.resolve("log");
  private final AtomicInteger databases = new AtomicInteger();
  private final List<String> control;
  private final Cleanup cleanup;
  private final int port;

  private Postgres(Path initdb, Path pgCtl) {
    control = Programs.concat(asOwner(pgCtl), "--wait", "--pgdata=" + data);
    cleanup =
        new Cleanup(
            "folder=$1; shift; \"$@\" --mode=immediate stop; rm -rf \"$folder\"",
            Programs.concat(List.of(folder.toString()), control.toArray(String[]::new)));
    Programs.run(
        Programs.concat(
            asOwner(initdb),
            "--pgdata=" + data,
            "--username=postgres",
            "--auth=trust",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync"));
    port = Ports.free();
    startAgain();
  }

  /** The one server that this JVM's tests share. Use {@link #start} for one to stop or close. */
  public static synchronized Postgres shared() {
    if (shared == null) {
      shared = start();
    }
    return shared;
  }

  /** A server of the caller's own. */
  public static Postgres start() {
    return new Postgres(program("initdb"), program("pg_ctl"));
  }

  /** The JDBC URL, user included, of a new empty database. */
  public String newDatabase() {
    String name = "test" + databases.incrementAndGet();
    new UserDb(url("postgres")).run("CREATE DATABASE " + name);
    return url(name);
  }

  /** Crashes the server, and returns once it has recovered. */
  public void restartImmediate() {
    Programs.run(Programs.concat(control, "--mode=immediate", "stop"));
    startAgain();
  }

  /** Ends every connection and shuts down cleanly. */
  public void stop() {
    Programs.run(Programs.concat(control, "--mode=fast", "stop"));
  }

  /** Starts on the same port with the same data. */
  public void startAgain() {
    // Pools of many tests and nodes share one server, hence the connections.
    String options =
        "-h 127.0.0.1 -p " + port + " -c unix_socket_directories= -c max_connections=300";
    try {
      Programs.run(Programs.concat(control, "--log=" + log, "-o", options, "start"));
    } catch (IllegalStateException e) {
      throw new IllegalStateException("PostgreSQL did not start:\n" + log(), e);
    }
  }

  public String log() {
    return Files.exists(log) ? Programs.read(log) : "";
  }

  /** Stops the server and deletes its data. */
  @Override
  public void close() {
    cleanup.run();
  }

  private String url(String database) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=postgres";
  }

  private static List<String> asOwner(Path program) {
    return Programs.ROOT
        ? List.of("runuser", "-u", "postgres", "--", program.toString())
        : List.of(program.toString());
  }

  private static Path program(String name) {
    List<Path> debian =
        Stream.ofNullable(new File("/usr/lib/postgresql").listFiles())
            .flatMap(Stream::of)
            .map(version -> version.toPath().resolve("bin"))
            .sorted(Comparator.reverseOrder())
            .toList();
    Optional<Path> found = Programs.find(name, debian);
    Prerequisite.require(found.isPresent(), name + " (Debian package postgresql)");
    return found.orElseThrow();
  }
}
