package invoiceaggregator.ingest;

import invoiceaggregator.input.Reading;
import invoiceaggregator.model.Batch;
import invoiceaggregator.store.Controls.Pause;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.StoreException;
import invoiceaggregator.work.Node;
import invoiceaggregator.work.Outage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.component.file.FileComponent;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.spi.PollingConsumerPollStrategy;
import org.apache.camel.spi.Registry;
import org.jspecify.annotations.Nullable;

/**
 * The inbox route's beans. Before each poll of .taken, settled files are moved there; each file
 * that the poll finds is then read. One that fails stays, and is tried again after the others.
 */
public final class Inbox implements PollingConsumerPollStrategy {
  private record Failing(Outage outage, long retryAt) {}

  private final Store store;
  private final Intake intake;
  private final BatchReader reader;
  private final Folders folders;
  private final Function<String, Reading> readings;
  private final Arrivals arrivals;
  private final Growth growth;
  private final Backlog backlog;
  private final SmallFiles smallFiles;
  private final Overtaking overtaking = new Overtaking(this::takeFiles);
  private final Outage outage = new Outage("Reading the inbox");
  private final Map<Path, Failing> failing = new ConcurrentHashMap<>();
  private volatile boolean started;
  private volatile boolean paused;
  private volatile boolean drained;
  private volatile long resumeAt = System.nanoTime();
  private volatile boolean passBroken;
  private volatile boolean found;

  /** How files arrive, and the settings for each by its name. */
  public record Setup(
      Folders folders,
      Arrivals arrivals,
      Duration settle,
      Clock clock,
      Function<String, Reading> readings) {}

  public Inbox(Store store, Intake intake, BatchReader reader, Node node, Setup setup) {
    this.store = store;
    this.intake = intake;
    this.reader = reader;
    this.folders = setup.folders;
    this.readings = setup.readings;
    this.arrivals = setup.arrivals;
    this.growth = new Growth(folders, setup.settle, setup.clock);
    this.smallFiles = new SmallFiles(reader, readings, this::read);
    this.backlog = new Backlog(node, setup.clock);
  }

  /** Offers the beans that routes/inbox.camel.yaml refers to. */
  public void bind(Registry registry) {
    registry.bind("takeSettledFiles", this);
    registry.bind("readFile", (Processor) exchange -> readInOrder(pathOf(exchange)));
    registry.bind("whileALargeFileIsRead", overtaking);
    registry.bind("readSmallFile", (Processor) exchange -> readOutOfOrder(pathOf(exchange)));
    registry.bind("collectEntry", (Processor) OwnFormat::collect);
  }

  public void start() throws IOException {
    List<Batch> recent =
        store.read(tx -> tx.batches().finishedWithin(Growth.LOOK_BACK_MILLIS, Growth.MOST_FILES));
    for (int i = recent.size() - 1; i >= 0; i--) {
      growth.watch(recent.get(i));
    }
    started = true;
  }

  /** For when no route polls the inbox, so that nothing waits for it. */
  public void notPolled() {
    backlog.end();
    drained = true;
  }

  /** Whether the last poll found nothing left that can be read now or is about to settle. */
  public boolean isDrained() {
    return drained;
  }

  public boolean isReading() {
    return overtaking.isReading() && !passBroken;
  }

  /** Whether a file could not be taken, read or archived. */
  public boolean hasFailures() throws IOException {
    try (Stream<Path> taken = Files.list(folders.taken())) {
      return !paused
          && (arrivals.hasStuck()
              || taken.anyMatch(file -> !file.getFileName().toString().startsWith(".")));
    }
  }

  @Override
  public boolean begin(Consumer consumer, Endpoint endpoint) {
    found = false;
    overtaking.passBegan();
    passBroken = false;
    if (!takeFiles()) {
      return false;
    }
    if (!arrivals.hasBacklog()) {
      backlog.allTaken();
    }
    return true;
  }

  /** Whether reading may go on. */
  private synchronized boolean takeFiles() {
    if (!started || intake.isClosed() || System.nanoTime() < resumeAt) {
      return false;
    }
    try {
      List<Batch> queued =
          store.read(
              tx -> {
                paused = tx.controls().isPaused(Pause.INTAKE);
                return tx.batches().queued();
              });
      if (paused) {
        notPolled();
        return false;
      }
      arrivals.take();
      growth.look();
      for (Batch batch : queued) {
        fetch(batch);
      }
      return true;
    } catch (IOException | StoreException e) {
      if (e instanceof IOException) {
        backlog.end();
      }
      interrupt(e);
      return false;
    }
  }

  /** Copies the file that {@code reprocess} asked for, if this node has it. */
  private void fetch(Batch queued) throws IOException {
    String path =
        store.read(tx -> tx.batches().byId(queued.rereads())).map(Batch::path).orElse(null);
    if (path != null && Files.exists(FileNames.resolve(folders.home(), path))) {
      Growth.copyToTaken(folders, FileNames.resolve(folders.home(), path), queued);
    }
  }

  @Override
  public void commit(Consumer consumer, Endpoint endpoint, int polled) {
    smallFiles.flush();
    if (!passBroken) {
      outage.over();
      backlog.passEnded();
    }
    failing.keySet().removeIf(Files::notExists);
    drained = !passBroken && !found && !arrivals.isWaiting() && !growth.isWaiting();
  }

  @Override
  public boolean rollback(Consumer consumer, Endpoint endpoint, int retries, Exception cause) {
    smallFiles.flush();
    interrupt(cause);
    return false;
  }

  /** Ends the pass, so that files keep their order through a fault that is not their own. */
  private void interrupt(Throwable fault) {
    passBroken = true;
    if (!intake.isClosed()) {
      resumeAt = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(outage.failed(fault));
    }
  }

  private static Path pathOf(Exchange exchange) {
    GenericFile<?> file = exchange.getProperty(FileComponent.FILE_EXCHANGE_FILE, GenericFile.class);
    return Path.of(Objects.requireNonNull(file).getAbsoluteFilePath());
  }

  private void readInOrder(Path path) {
    long size = path.toFile().length();
    if (failing.containsKey(path) || passBroken || paused) {
      smallFiles.flush();
    } else if (smallFiles.offer(path, size)) {
      return;
    }
    overtaking.reading(size);
    try {
      read(path);
    } finally {
      overtaking.reading(0);
    }
  }

  private void readOutOfOrder(Path path) {
    if (overtaking.admits(path.toFile().length())) {
      read(path);
    }
  }

  private void read(Path path) {
    Failing before = failing.get(path);
    if (passBroken
        || paused
        || intake.isClosed()
        || (before != null && System.nanoTime() < before.retryAt)) {
      return;
    }
    try {
      Batch batch = reader.read(TakenFile.at(path), readings);
      found = true;
      if (batch != null && Growth.isWatched(batch)) {
        growth.watch(batch);
      }
      if (before != null) {
        before.outage.over();
        failing.remove(path);
      }
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      failed(path, before, e);
    }
  }

  private void failed(Path path, @Nullable Failing before, Throwable fault) {
    if (fault instanceof PausedException) {
      paused = true;
    } else if (StoreException.isOutage(fault) || intake.isClosed()) {
      interrupt(fault);
    } else if (!(fault instanceof NoSuchFileException) || Files.exists(path)) {
      Outage own = before != null ? before.outage : new Outage("Reading " + path);
      failing.put(
          path,
          new Failing(own, System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(own.failed(fault))));
    }
  }
}
