package invoiceaggregator.ingest;

import invoiceaggregator.input.Reading;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Json;
import invoiceaggregator.store.Controls.Pause;
import invoiceaggregator.store.Requests.Reply;
import invoiceaggregator.store.Requests.Request;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.StoreException;
import invoiceaggregator.work.Outage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.time.Clock;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Makes a request's body a taken file, and reads it as the inbox would. The repeats of an
 * Idempotency-Key get one token, so on whatever node they arrive they are one batch.
 */
public final class HttpIntake {
  /** The status of a request that is to be sent again. */
  public static final int LATER = 503;

  private static final Set<String> CREDENTIALS =
      Set.of("authorization", "proxy-authorization", "cookie");
  private static final long PATIENCE_SECONDS = 120;
  private static final long LONGEST_POLL_MILLIS = 250;

  /**
   * A request whose body has yet to be read.
   *
   * @param name what its batch is to be called
   * @param key its Idempotency-Key
   */
  public record Post(
      String name,
      @Nullable String key,
      @Nullable Charset charset,
      Map<String, String> headers,
      InputStream body) {}

  private final Store store;
  private final Intake intake;
  private final BatchReader reader;
  private final Folders folders;
  private final Function<String, Reading> readings;
  private final Clock clock;
  private final Outage outage = new Outage("Taking entries by HTTP");

  // A large body's slices take a quarter of the heap, and small ones should not wait for it.
  private final Semaphore largeReads = new Semaphore(1, true);
  private final Semaphore smallReads = new Semaphore(4, true);

  public HttpIntake(Store store, Intake intake, BatchReader reader, Inbox.Setup setup)
      throws IOException {
    this.store = store;
    this.intake = intake;
    this.reader = reader;
    this.folders = setup.folders();
    this.readings = setup.readings();
    this.clock = setup.clock();
    RequestBody.tidy(folders.taken());
  }

  /** Answers 200 only once every entry is committed. */
  public Reply take(Post post) {
    try {
      Reply reply = receive(post);
      outage.over();
      return reply;
    } catch (PausedException e) {
      return later(PausedException.MESSAGE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return later("The service is stopping");
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      if (e instanceof BadRequestException bad) {
        return bad.reply();
      }
      if (intake.isClosed()) {
        return later("The service is stopping");
      }
      outage.failed(e);
      return later(
          StoreException.isOutage(e)
              ? "The store is down"
              : "The entries could not be stored, for a reason that is in the service's log");
    }
  }

  private Reply receive(Post post) throws IOException, InterruptedException {
    String key = post.key;
    boolean answerable =
        store.read(
            tx ->
                !tx.controls().isPaused(Pause.INTAKE)
                    || (key != null && tx.requests().byKey(key).map(Request::reply).isPresent()));
    if (!answerable) {
      return later(PausedException.MESSAGE);
    }
    try (RequestBody body = RequestBody.receive(post.body, folders.taken())) {
      Request own =
          new Request(
              TakenFile.newRequestToken(clock.millis()),
              post.name,
              body.hash(),
              readingOf(post),
              null);
      Request request =
          key == null && own.reading().isEmpty()
              ? own
              : store.write(tx -> tx.requests().claim(key, own));
      if (!request.hash().equals(body.hash())) {
        throw new BadRequestException(422, "This Idempotency-Key was used with another body");
      }
      if (request.reply() != null) {
        return request.reply();
      }
      Batch batch = read(request, body);
      if (batch == null) {
        return later("Earlier entries, or these, are still being read");
      }
      Reply reply = store.snapshot(tx -> Replies.to(tx, batch));
      return key == null ? reply : store.write(tx -> tx.requests().reply(batch.token(), reply));
    }
  }

  private Map<String, String> readingOf(Post post) {
    Reading settings = readings.apply(post.name);
    Map<String, String> values = new TreeMap<>();
    if (post.charset != null) {
      values.put("input.charset", post.charset.name());
      values.put("input.declared-charset", post.charset.name());
    }
    post.headers.forEach(
        (spelled, value) -> {
          String name = spelled.toLowerCase(Locale.ROOT);
          if (settings.idUses(name) && !CREDENTIALS.contains(name) && !value.isBlank()) {
            values.put(Batch.HEADER_PREFIX + name, value);
          }
        });
    return values;
  }

  /** Returns the finished batch, whichever thread or node read it; null if that takes too long. */
  private @Nullable Batch read(Request request, RequestBody body)
      throws IOException, InterruptedException {
    Semaphore reads = body.isSmall() ? smallReads : largeReads;
    long deadline = System.nanoTime() + TimeUnit.SECONDS.toNanos(PATIENCE_SECONDS);
    TakenFile file = TakenFile.place(folders.taken(), request.token(), request.name());
    for (long wait = 5;
        System.nanoTime() < deadline
            && reads.tryAcquire(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
        wait = Math.min(2 * wait, LONGEST_POLL_MILLIS)) {
      try {
        Batch batch = finished(file).orElse(null);
        batch = batch != null ? batch : readOnce(file, body);
        if (batch != null) {
          return batch;
        }
      } finally {
        reads.release();
      }
      Thread.sleep(wait);
    }
    return null;
  }

  private @Nullable Batch readOnce(TakenFile file, RequestBody body) throws IOException {
    if (Files.exists(body.path()) && !Files.exists(file.path())) {
      body.publish(file);
    }
    try {
      return reader.read(file, readings);
    } catch (IOException e) {
      // Another reader has archived it, or archiving failed, which the inbox route tries again.
      return finished(file).orElseThrow(() -> e);
    }
  }

  private Optional<Batch> finished(TakenFile file) {
    return store.read(tx -> tx.batches().byToken(file.token())).filter(Batch::isFinished);
  }

  /** Asks for the request again. Whatever of it was stored is then not counted twice. */
  public static Reply later(String cause) {
    return new Reply(LATER, Json.compact(Map.of("error", cause + ". Send the request again.")));
  }
}
