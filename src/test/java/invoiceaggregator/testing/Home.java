package invoiceaggregator.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import invoiceaggregator.app.Launch;
import invoiceaggregator.app.RunOnce;
import invoiceaggregator.app.Service;
import invoiceaggregator.app.Settings;
import invoiceaggregator.app.Shipped;
import invoiceaggregator.cli.Cli;
import invoiceaggregator.ingest.Intake;
import invoiceaggregator.model.State;
import invoiceaggregator.operations.Status;
import invoiceaggregator.store.Store;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** A home with the real service and the shipped routes, in this JVM, on a clock that can be set. */
public final class Home implements AutoCloseable {
  /** What a command printed, and its exit status. */
  public record Output(int status, String out, String err) {
    public JsonNode json() {
      try {
        return new ObjectMapper().readTree(out);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public final Path folder;
  public final SettableClock clock = new SettableClock();
  private final Map<String, String> settings = new LinkedHashMap<>();
  private Store.Commits commits = Store.Commits.PLAIN;
  private Service service;

  /** Files are taken at once, and the console is off. */
  public Home(Path folder, Database database) {
    this.folder = folder;
    settings.putAll(database.settings());
    set("inbox.settle", "0").set("console.enabled", "false").set("console.port", "0");
  }

  /** Sets a key, given without its prefix, for the next start and for commands. */
  public Home set(String key, Object value) {
    settings.put("invoices." + key, value.toString());
    return this;
  }

  public Home commits(Store.Commits commits) {
    this.commits = commits;
    return this;
  }

  /** For {@link #commits}: whether the commit is one of entries. */
  public static boolean isCommittingASlice() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames.anyMatch(frame -> frame.getClassName().equals(Intake.class.getName())));
  }

  /** Puts an edited copy of a shipped route into the home's routes folder. */
  public Home editRoute(String name, UnaryOperator<String> edit) {
    String shipped = new String(Shipped.read("routes/" + name), UTF_8);
    String edited = edit.apply(shipped);
    assertThat(edited).as("the edited route").isNotEqualTo(shipped);
    return addRoute(name, edited);
  }

  public Home addRoute(String name, String yaml) {
    try {
      Files.writeString(Files.createDirectories(folder.resolve("routes")).resolve(name), yaml);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Settings settings() {
    return Settings.load(folder, null, Map.of(), settings);
  }

  public Home start() {
    service = launch(false);
    return this;
  }

  public Home restart() {
    close();
    return start();
  }

  public RunOnce.Outcome runOnce() {
    try (Service once = launch(true)) {
      return RunOnce.finish(once);
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private Service launch(boolean once) {
    Launch usual = Launch.of(settings(), null, once);
    try {
      return Service.start(new Launch(usual.settings(), usual.routes(), once, clock, commits));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Service service() {
    return service;
  }

  public Path inbox() {
    return folder.resolve("inbox");
  }

  public Outbox outbox() {
    return Outbox.in(folder.resolve("outbox"));
  }

  /** Drops a file, and waits until the running service has read and archived it. */
  public Home read(String name, String text) {
    Path dropped = Inbox.drop(inbox(), name, text);
    await().until(() -> !Files.exists(dropped) && isEmpty(inbox().resolve(".taken")));
    return this;
  }

  private static boolean isEmpty(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.findAny().isEmpty();
    }
  }

  /** Moves the clock on, and has the service look at what has fallen due. */
  public Home advance(Duration time) {
    clock.advance(time);
    service.wake();
    return this;
  }

  /** Runs a command on this home. It goes by the machine's clock. */
  public Output command(String... words) {
    List<String> arguments = new ArrayList<>(List.of(words));
    arguments.addAll(List.of("--home", folder.toString()));
    settings.forEach((key, value) -> arguments.addAll(List.of("--set", key + "=" + value)));
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Cli.execute(
            new PrintWriter(out), new PrintWriter(err, true), arguments.toArray(String[]::new));
    if (service != null) {
      service.wake();
    }
    return new Output(status, out.toString(), err.toString());
  }

  /** Runs a command that must succeed. */
  public Output fine(String... words) {
    Output output = command(words);
    assertThat(output.status()).as("%s: %s%s", List.of(words), output.out(), output.err()).isZero();
    return output;
  }

  public Status status() {
    return Status.of(service.store());
  }

  public long count(State state) {
    return status().tally().of(state).count();
  }

  public Home awaitCount(State state, long count) {
    await()
        .untilAsserted(
            () ->
                assertThat(count(state)).as("%s in %s", state, status().tally()).isEqualTo(count));
    return this;
  }

  /** Seals every group, waits for every delivery, and returns the outbox. */
  public Outbox flush() {
    fine("flush");
    await()
        .until(() -> status().deliveries().values().stream().allMatch(sink -> sink.pending() == 0));
    return outbox();
  }

  /** Waits patiently, since a slow machine is no failure, and polls often. */
  public static ConditionFactory await() {
    return Awaitility.await()
        .atMost(Duration.ofSeconds(60))
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(10))
        .pollInSameThread();
  }

  @Override
  public void close() {
    if (service != null) {
      service.close();
      service = null;
    }
  }
}
