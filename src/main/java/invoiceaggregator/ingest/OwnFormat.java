package invoiceaggregator.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.input.BadBatchException;
import invoiceaggregator.input.BatchFile;
import invoiceaggregator.input.EntryReader;
import invoiceaggregator.input.Text;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.Faults;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.Source;
import invoiceaggregator.work.RouteCall;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.support.DefaultExchange;
import org.jspecify.annotations.Nullable;

/**
 * Has a route of the user's own split a file, and writes what it hands over as JSON Lines, line for
 * line. That is then read like any batch, so the same rules and guarantees apply.
 */
final class OwnFormat {
  private static final String PROPERTY = "invoiceOwnFormat";

  private final Writer out;
  private int line = 1;

  private @Nullable IOException diskFault;

  private OwnFormat(Writer out) {
    this.out = out;
  }

  static BatchFile convert(
      ProducerTemplate routes, String route, BatchFile file, @Nullable String charset, Path target)
      throws IOException {
    Exchange exchange = new DefaultExchange(routes.getCamelContext());
    try (Writer out = Files.newBufferedWriter(target, UTF_8);
        Reader in = Text.of(file, charset)) {
      OwnFormat format = new OwnFormat(out);
      exchange.setProperty(PROPERTY, format);

      exchange.getIn().setBody(in);
      Throwable failure = routes.send(route, exchange).getException();
      failure =
          failure != null
              ? failure
              : exchange.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class);
      if (format.diskFault != null) {
        throw format.diskFault;
      }
      if (failure != null && Routing.isNotTheEntrys(failure)) {
        throw new IOException(failure);
      }
      if (failure != null) {
        // The split says where it stopped, counting from zero.
        Matcher stop =
            Pattern.compile("failed for number (\\d+)")
                .matcher(String.valueOf(failure.getMessage()));
        String where = stop.find() ? ", line " + (Integer.parseInt(stop.group(1)) + 1) : "";
        throw new BadBatchException(
            file.name() + where + ": " + route + " failed: " + Faults.describe(failure));
      }
    }
    return new BatchFile(target, Files.size(target), file.name());
  }

  /**
   * Places entries by their line, so that a route that later skips other lines does not move them.
   */
  static EntryReader byLine(EntryReader converted) {
    return new EntryReader() {
      @Override
      public @Nullable Entry next() throws IOException {
        Entry entry = converted.next();
        return entry == null ? null : entry.at(new Source(entry.line(), entry.line(), null));
      }

      @Override
      public void close() throws IOException {
        converted.close();
      }
    };
  }

  /** The step {@code collectEntry}: the message's headers are one entry's fields and attributes. */
  static void collect(Exchange exchange) throws IOException {
    OwnFormat format = exchange.getProperty(PROPERTY, OwnFormat.class);
    if (format == null) {
      throw new IllegalStateException(
          "collectEntry belongs in the route that invoices.input.route names");
    }
    Map<String, String> fields = new TreeMap<>();
    for (String name : exchange.getMessage().getHeaders().keySet()) {
      if (RouteCall.mayBeHeader(name)) {
        fields.put(
            name,
            Objects.toString(exchange.getMessage().getHeader(name, String.class), "").strip());
      }
    }
    Integer index = exchange.getProperty(Exchange.SPLIT_INDEX, Integer.class);
    format.write(index == null ? 1 : index + 1, Json.compact(fields));
  }

  private synchronized void write(int wanted, String entry) throws IOException {
    try {
      for (; line < wanted; line++) {
        out.write('\n');
      }
      out.write(entry + "\n");
      line++;
    } catch (IOException e) {
      diskFault = e;
      throw e;
    }
  }
}
