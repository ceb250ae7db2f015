package invoiceaggregator.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionTimeoutException;

/** Runs the built jar as a real process. A change of options applies to later processes. */
public final class Jar {
  public static final Path FILE = Path.of("target", "invoice-aggregator.jar").toAbsolutePath();

  private static final String CONSOLE_PORT = "invoices.console.port";

  private final Path home;
  private final Map<String, String> settings = new LinkedHashMap<>();
  private final Map<String, String> environment = new HashMap<>();
  private final List<String> jvmOptions = new ArrayList<>();
  private List<String> quickStart = List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
  private Path java = Path.of(System.getProperty("java.home"), "bin", "java");
  private Duration patience = Duration.ofMinutes(2);
  private Path file = FILE;
  private List<String> wrapper = List.of();

  /** How a process ended. */
  public record Result(int status, String stdout, String stderr) {
    /** Standard output, which must be one JSON value and nothing else. */
    public JsonNode json() {
      var mapper = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
      return Unchecked.get(() -> mapper.readValue(stdout, JsonNode.class));
    }

    /** Fails with the output unless this is the exit status. */
    public Result assertStatus(int expected) {
      assertThat(status).as("exit status after:%n%s%s", stdout, stderr).isEqualTo(expected);
      return this;
    }
  }

  private Jar(Path home) {
    this.home = home.toAbsolutePath();
  }

  public static Jar in(Path home) {
    return new Jar(home);
  }

  /** A setting by its whole key, passed with {@code --set}. */
  public Jar set(String key, Object value) {
    settings.put(key, value.toString());
    return this;
  }

  public Jar set(Map<String, String> more) {
    settings.putAll(more);
    return this;
  }

  public Jar environment(String name, String value) {
    environment.put(name, value);
    return this;
  }

  public Jar jvmOptions(String... options) {
    jvmOptions.addAll(List.of(options));
    return this;
  }

  /** Leaves the JVM its own compiler and collector, as users have them. */
  public Jar withoutQuickStart() {
    quickStart = List.of();
    return this;
  }

  public Jar java(Path binary) {
    java = binary;
    return this;
  }

  /** Runs a copy of the jar. */
  public Jar file(Path copy) {
    file = copy;
    return this;
  }

  /** Runs Java through a program that replaces itself with it, such as env or setpriv. */
  public Jar through(String... command) {
    wrapper = List.of(command);
    return this;
  }

  /** How long to wait for an exit or a log line before failing; two minutes at first. */
  public Jar patience(Duration limit) {
    patience = limit;
    return this;
  }

  public Path inbox() {
    return home.resolve("inbox");
  }

  public Path outbox() {
    return home.resolve("outbox");
  }

  /** Runs a command to its end. */
  public Result run(String... arguments) {
    try (Running running = start(arguments)) {
      return running.awaitExit();
    }
  }

  /** Runs with these arguments alone: no {@code --home} and no {@code --set}. */
  public Result runBare(String... arguments) {
    try (Running running = launch(List.of(arguments))) {
      return running.awaitExit();
    }
  }

  /** Starts a command. The console takes any free port unless one was set here. */
  public Running start(String... arguments) {
    var all = new ArrayList<>(List.of(arguments));
    all.addAll(List.of("--home", home.toString()));
    settings.forEach((key, value) -> all.addAll(List.of("--set", key + "=" + value)));
    if (all.stream().noneMatch(argument -> argument.contains(CONSOLE_PORT + "="))
        && !environment.containsKey("INVOICES_CONSOLE_PORT")) {
      all.addAll(List.of("--set", CONSOLE_PORT + "=0"));
    }
    return launch(all);
  }

  private Running launch(List<String> arguments) {
    assertThat(FILE).as("the jar, which mvn package builds").isRegularFile();
    var command = new ArrayList<>(wrapper);
    command.add(java.toString());
    command.addAll(quickStart);
    command.addAll(jvmOptions);
    command.addAll(List.of("-jar", file.toString()));
    command.addAll(arguments);
    var builder = new ProcessBuilder(command);
    // A developer's own settings could point a test at a real database.
    builder.environment().keySet().removeIf(name -> name.startsWith("INVOICES_"));
    builder.environment().putAll(environment);
    return new Running(builder, patience);
  }

  /** A started process. Closing it kills it. */
  public static final class Running implements AutoCloseable {
    private final Path stdout = outputFile();
    private final Path stderr = outputFile();
    private final Process process;
    private final Duration patience;

    private Running(ProcessBuilder builder, Duration patience) {
      this.patience = patience;
      builder.redirectOutput(stdout.toFile()).redirectError(stderr.toFile());
      process = Unchecked.get(builder::start);
      var cleanup = new Cleanup("kill -KILL \"$1\"", List.of(Long.toString(process.pid())));
      var unused = process.onExit().thenRun(cleanup::cancel);
    }

    public long pid() {
      return process.pid();
    }

    public boolean isAlive() {
      return process.isAlive();
    }

    /** Standard error so far. */
    public String log() {
      return Programs.read(stderr);
    }

    public String stdout() {
      return Programs.read(stdout);
    }

    /** Waits until the log has the text. Fails at once if the process ends without it. */
    public Running awaitLog(String text) {
      try {
        Awaitility.await()
            .pollInterval(Duration.ofMillis(20))
            .atMost(patience)
            .until(() -> !isAlive() || log().contains(text));
      } catch (ConditionTimeoutException e) {
        throw new AssertionError("The log still lacks \"" + text + "\":\n" + log(), e);
      }
      assertThat(log()).as("log of the ended process").contains(text);
      return this;
    }

    public Result awaitExit() {
      if (!Unchecked.get(() -> process.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS))) {
        throw new AssertionError("Still running after " + patience + ":\n" + log());
      }
      return new Result(process.exitValue(), stdout(), log());
    }

    /** Sends SIGTERM and waits for the exit. */
    public Result terminate() {
      process.destroy();
      return awaitExit();
    }

    /** Sends SIGKILL and waits until the process is gone. */
    public void kill() {
      process.destroyForcibly().onExit().join();
    }

    public void freeze() {
      signal("STOP");
    }

    public void thaw() {
      signal("CONT");
    }

    @Override
    public void close() {
      kill();
    }

    private void signal(String name) {
      if (!isAlive()) {
        throw new AssertionError("The process has ended:\n" + log());
      }
      Programs.run(List.of("sh", "-c", "kill -" + name + " " + pid()));
    }

    private static Path outputFile() {
      Path file = Unchecked.get(() -> Files.createTempFile("invoices-", ".log"));
      file.toFile().deleteOnExit();
      return file;
    }
  }
}
