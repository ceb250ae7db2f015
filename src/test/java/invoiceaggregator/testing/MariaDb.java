package invoiceaggregator.testing;

import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/** A throw-away MariaDB server on loopback. */
public final class MariaDb {
  private static MariaDb shared;

  private final AtomicInteger databases = new AtomicInteger();
  private final int port;

  private MariaDb(Path installer, Path server) {
    Path folder = Programs.serverFolder("mysql");
    Path pidFile = folder.resolve("pid");
    Path log = folder.resolve("log");
    new Cleanup(
        "kill -KILL \"$(cat \"$1\")\"; rm -rf \"$2\"",
        List.of(pidFile.toString(), folder.toString()));
    Programs.run(
        Programs.concat(
            command(installer, folder),
            "--auth-root-authentication-method=normal",
            "--skip-test-db"));
    port = Ports.free();
    var builder =
        new ProcessBuilder(
                Programs.concat(
                    command(server, folder),
                    "--bind-address=127.0.0.1",
                    "--port=" + port,
                    "--socket=" + folder.resolve("socket"),
                    "--pid-file=" + pidFile))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    Process process = Unchecked.get(builder::start);
    // The log is asked and not the port, where another server might answer.
    await("MariaDB's start")
        .atMost(Duration.ofMinutes(1))
        .until(() -> !process.isAlive() || Programs.read(log).contains("ready for connections"));
    if (!process.isAlive()) {
      throw new IllegalStateException("MariaDB did not start:\n" + Programs.read(log));
    }
  }

  /** The one server that this JVM's tests share. */
  public static synchronized MariaDb shared() {
    if (shared == null) {
      shared = new MariaDb(program("mariadb-install-db"), program("mariadbd"));
    }
    return shared;
  }

  /** The JDBC URL, user included, of a new empty database. */
  public String newDatabase() {
    String name = "test" + databases.incrementAndGet();
    new UserDb(url("")).run("CREATE DATABASE " + name + " CHARACTER SET utf8mb4");
    return url(name);
  }

  private String url(String database) {
    // The driver expects TLS, and this loopback server has no certificate.
    return "jdbc:mariadb://127.0.0.1:" + port + "/" + database + "?user=root&sslMode=disable";
  }

  private static List<String> command(Path program, Path folder) {
    var command =
        List.of(
            program.toString(),
            "--no-defaults",
            "--datadir=" + folder.resolve("data"),
            // At its start a server deletes the temporary tables that it finds, whoever made them.
            "--tmpdir=" + folder,
            "--skip-name-resolve");
    return Programs.ROOT ? Programs.concat(command, "--user=mysql") : command;
  }

  private static Path program(String name) {
    Optional<Path> found = Programs.find(name, List.of(Path.of("/usr/sbin")));
    Prerequisite.require(found.isPresent(), name + " (Debian package mariadb-server)");
    return found.orElseThrow();
  }
}
