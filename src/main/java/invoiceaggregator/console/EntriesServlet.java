package invoiceaggregator.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.ingest.BadRequestException;
import invoiceaggregator.ingest.HttpIntake;
import invoiceaggregator.ingest.HttpIntake.Post;
import invoiceaggregator.store.Requests.Reply;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Semaphore;
import org.apache.commons.io.input.ProxyInputStream;
import org.eclipse.jetty.http.MimeTypes;
import org.jspecify.annotations.Nullable;

/** POST /api/entries: checks what a request's head says, and limits its body. */
public final class EntriesServlet extends HttpServlet {
  public static final String PATH = "/api/entries";

  private static final long serialVersionUID = 1;
  private static final Set<String> ENCODINGS = Set.of("identity", "gzip", "x-gzip");
  private static final List<String> EXTENSIONS = List.of("csv", "json", "xml", "gzip", "zip");
  private static final int LONGEST_KEY = 255;
  private static final Duration LONGEST_DRAIN = Duration.ofSeconds(10);

  private final transient HttpIntake intake;
  private final long mostBytes;

  // Each has a thread, and the console and /health must keep some.
  private final Semaphore requests = new Semaphore(WebServer.MAX_THREADS * 3 / 4);

  public EntriesServlet(HttpIntake intake, long mostBytes) {
    this.intake = intake;
    this.mostBytes = mostBytes;
  }

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    Reply reply = HttpIntake.later("Too many requests are under way");
    if (requests.tryAcquire()) {
      try {
        reply = intake.take(postOf(request));
      } catch (BadRequestException e) {
        reply = e.reply();
      } finally {
        requests.release();
      }
    }
    if (reply.status() == HttpIntake.LATER) {
      response.setHeader("Retry-After", "5");
    }
    byte[] json = (reply.json() + "\n").getBytes(UTF_8);
    response.setStatus(reply.status());
    response.setContentType("application/json");
    response.setContentLength(json.length);
    response.getOutputStream().write(json);
    response.flushBuffer();
    drain(request);
  }

  /** Many clients see no answer if the connection closes while they are still sending. */
  private static void drain(HttpServletRequest request) {
    if (request.getHeader("Expect") != null) {
      return;
    }
    long deadline = System.nanoTime() + LONGEST_DRAIN.toNanos();
    byte[] discarded = new byte[8192];
    try {
      InputStream rest = request.getInputStream();
      for (int read = 0; read >= 0 && System.nanoTime() < deadline; ) {
        read = rest.read(discarded);
      }
    } catch (IOException expected) {
      // The sender has hung up.
    }
  }

  private Post postOf(HttpServletRequest request) {
    String type = header(request, "Content-Type", "");
    if (type.startsWith("multipart/")) {
      throw new BadRequestException(
          415, "Send the file itself as the body, not a form: curl --data-binary @FILE");
    }
    if (!ENCODINGS.contains(header(request, "Content-Encoding", "identity"))) {
      throw new BadRequestException(415, "The only Content-Encoding that is read is gzip");
    }
    if (request.getContentLengthLong() > mostBytes) {
      throw tooLarge();
    }
    Map<String, String> headers = new HashMap<>();
    for (String name : Collections.list(request.getHeaderNames())) {
      headers.put(name, request.getHeader(name));
    }
    return new Post(nameOf(request, type), keyOf(request), charsetOf(type), headers, body(request));
  }

  private static String header(HttpServletRequest request, String name, String otherwise) {
    return Objects.toString(request.getHeader(name), otherwise).toLowerCase(Locale.ROOT);
  }

  private static String nameOf(HttpServletRequest request, String type) {
    // Asking for a parameter would consume a body that curl calls a form.
    String query = request.getQueryString();
    if (query == null || query.isEmpty()) {
      return type.contains("spreadsheetml")
          ? "request.xlsx"
          : EXTENSIONS.stream()
              .filter(type::contains)
              .findFirst()
              .map(extension -> "request." + extension)
              .orElse("request");
    }
    if (!query.matches("name=\\w[\\w.-]{0,99}")) {
      throw new BadRequestException(
          400, "The only parameter is name: up to 100 letters, digits, dots, - and _");
    }
    return query.substring("name=".length());
  }

  private static @Nullable String keyOf(HttpServletRequest request) {
    String written = request.getHeader("Idempotency-Key");
    String key = written == null ? null : written.replaceFirst("^\"(.*)\"$", "$1");
    if (key != null && (key.isBlank() || key.length() > LONGEST_KEY)) {
      throw new BadRequestException(
          400, "An Idempotency-Key has 1 to " + LONGEST_KEY + " characters");
    }
    return key;
  }

  private static @Nullable Charset charsetOf(String type) {
    String name = MimeTypes.getCharsetFromContentType(type);
    try {
      return name == null ? null : Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new BadRequestException(415, "The charset in Content-Type is not a known one");
    }
  }

  /** Opened on first use, so that a sender who waits for 100 Continue can be refused unread. */
  private InputStream body(HttpServletRequest request) {
    return new ProxyInputStream(InputStream.nullInputStream()) {
      private long count;

      @Override
      protected void beforeRead(int wanted) throws IOException {
        in = request.getInputStream();
      }

      @Override
      protected void afterRead(int read) {
        count += Math.max(0, read);
        if (count > mostBytes) {
          throw tooLarge();
        }
      }

      @Override
      protected void handleIOException(IOException e) {
        throw new BadRequestException(400, "The body broke off, so nothing of it was taken");
      }
    };
  }

  private BadRequestException tooLarge() {
    return new BadRequestException(
        413,
        "The body is past the limit of %d bytes (invoices.intake.max-size). Send it in parts, or gzip it."
            .formatted(mostBytes));
  }
}
