package invoiceaggregator.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A real HTTP server on loopback that plays a sink or the service. At first it answers 204. */
public final class Receiver implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  static {
    // Otherwise an answer with a body takes 40 ms more. The JDK reads this at its first server.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
  private final Queue<Throwable> handlerFaults = new ConcurrentLinkedQueue<>();
  private final AtomicInteger inFlight = new AtomicInteger();
  private final AtomicInteger mostInFlight = new AtomicInteger();
  private final int port;
  private volatile Handler handler = request -> Answer.status(204);
  private HttpServer server;
  private ExecutorService threads;

  /** {@code path} includes the query. {@code status} is the one answered, or 0 for none. */
  @SuppressWarnings("ArrayRecordComponent") // Requests are never compared as a whole.
  public record Request(
      String method, String path, Map<String, List<String>> headers, byte[] body, int status) {
    /** The header's first value, or null. The name's case does not matter. */
    public String header(String name) {
      List<String> values = headers.get(name);
      return values == null ? null : values.get(0);
    }

    public String text() {
      return new String(body, UTF_8);
    }

    public JsonNode json() {
      return Unchecked.get(() -> JSON.readTree(body));
    }

    public boolean accepted() {
      return status / 100 == 2;
    }

    private Request answered(int status) {
      return new Request(method, path, headers, body, status);
    }
  }

  /** What to do with a request. Status 0 closes the connection without a word. */
  public record Answer(int status, Map<String, String> headers, String body, Duration delay) {
    public static Answer status(int status) {
      return new Answer(status, Map.of(), "", Duration.ZERO);
    }

    public static Answer json(String body) {
      return status(200).withHeader("Content-Type", "application/json").withBody(body);
    }

    public static Answer drop() {
      return status(0);
    }

    /** Keeps the connection open, and the request in flight, until the receiver stops. */
    public static Answer never() {
      return drop().after(Duration.ofDays(1));
    }

    public Answer withHeader(String name, String value) {
      var more = new HashMap<>(headers);
      more.put(name, value);
      return new Answer(status, more, body, delay);
    }

    public Answer withBody(String body) {
      return new Answer(status, headers, body, delay);
    }

    public Answer after(Duration delay) {
      return new Answer(status, headers, body, delay);
    }
  }

  /** Chooses the answer. It runs on many threads at once, and may block. */
  public interface Handler {
    Answer answer(Request request) throws Exception;
  }

  private Receiver() {
    port = listen(Ports.free());
  }

  public static Receiver start() {
    return new Receiver();
  }

  public Receiver answer(Answer answer) {
    return handle(request -> answer);
  }

  public Receiver handle(Handler handler) {
    this.handler = handler;
    return this;
  }

  /** The address, with no path and no final slash. Every path is served. */
  public String url() {
    return "http://127.0.0.1:" + port;
  }

  /** A request shows here just before its answer is sent, or at once if it is to get none. */
  public List<Request> requests() {
    return List.copyOf(requests);
  }

  public int inFlight() {
    return inFlight.get();
  }

  public int mostInFlight() {
    return mostInFlight.get();
  }

  /** Cuts every connection and refuses new ones. The requests so far are kept. */
  public synchronized void stop() {
    if (server != null) {
      server.stop(0);
      threads.shutdownNow();
      server = null;
    }
  }

  public void startAgain() {
    listen(port);
  }

  /** Stops, and fails if a handler threw, which would otherwise go unseen. */
  @Override
  public void close() {
    stop();
    if (!handlerFaults.isEmpty()) {
      throw new AssertionError("The receiver's handler failed", handlerFaults.peek());
    }
  }

  private synchronized int listen(int port) {
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    server = Unchecked.get(() -> HttpServer.create(address, 1024));
    threads = Executors.newCachedThreadPool();
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
    return server.getAddress().getPort();
  }

  private void serve(HttpExchange exchange) throws IOException {
    // Closing an exchange that has no answer closes its connection.
    try (exchange) {
      Answer answer =
          awaitAnswer(
              new Request(
                  exchange.getRequestMethod(),
                  exchange.getRequestURI().toString(),
                  exchange.getRequestHeaders(),
                  exchange.getRequestBody().readAllBytes(),
                  0));
      if (answer.status() != 0) {
        byte[] body = answer.body().getBytes(UTF_8);
        answer.headers().forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(answer.status(), body.length == 0 ? -1 : body.length);
        if (body.length > 0) {
          exchange.getResponseBody().write(body);
        }
      }
    }
  }

  /** The books are done before the answer leaves, so a client that has it finds them up to date. */
  private Answer awaitAnswer(Request request) {
    mostInFlight.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
    Answer answer = choose(request);
    boolean silent = answer.status() == 0;
    if (silent) {
      requests.add(request);
    }
    try {
      Thread.sleep(answer.delay().toMillis());
    } catch (InterruptedException stopped) {
      answer = Answer.drop();
    }
    if (!silent) {
      requests.add(request.answered(answer.status()));
    }
    inFlight.decrementAndGet();
    return answer;
  }

  private Answer choose(Request request) {
    try {
      return handler.answer(request);
    } catch (InterruptedException stopped) {
      return Answer.drop();
    } catch (Exception | AssertionError e) {
      handlerFaults.add(e);
      return Answer.status(500);
    }
  }
}
