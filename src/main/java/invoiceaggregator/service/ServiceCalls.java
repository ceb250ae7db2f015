package invoiceaggregator.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.ingest.EntryHeaders;
import invoiceaggregator.model.Answer;
import invoiceaggregator.model.EntryDocument;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.PlainText;
import invoiceaggregator.store.Queue;
import invoiceaggregator.store.Queue.Ended;
import invoiceaggregator.store.Tx;
import invoiceaggregator.work.Lane;
import invoiceaggregator.work.RouteCall;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;

/** Sends each waiting entry down the service route, and reads the result from what comes back. */
public final class ServiceCalls implements Lane<EntryRecord> {
  public static final String ROUTE = "direct:service";

  private final RouteCall route;
  private final Callbacks callbacks;
  private final String baseUrl;
  private final Duration callbackTimeout;
  private final Runnable onAnswers;

  public ServiceCalls(
      ProducerTemplate routes,
      Callbacks callbacks,
      String baseUrl,
      Duration callbackTimeout,
      Runnable onAnswers) {
    this.route = new RouteCall(routes, ROUTE);
    this.callbacks = callbacks;
    this.baseUrl = baseUrl;
    this.callbackTimeout = callbackTimeout;
    this.onAnswers = onAnswers;
  }

  @Override
  public String title() {
    return "Service calls";
  }

  @Override
  public Queue queue(Tx tx) {
    return tx.calls().queue();
  }

  @Override
  public boolean isPaused(Tx tx) {
    return route.isStopped();
  }

  @Override
  public Map<Long, EntryRecord> load(Tx tx, List<Long> ids) {
    Map<Long, EntryRecord> entries = new HashMap<>();
    tx.entries().load(ids).forEach(record -> entries.put(record.id, record));
    return entries;
  }

  @Override
  public List<Answer> attempt(List<EntryRecord> records) {
    return records.stream().map(record -> Lane.answerOf(() -> call(record))).toList();
  }

  private Answer call(EntryRecord record) throws IOException {
    String callbackUrl = baseUrl + Callbacks.PATH + callbacks.token(record.id);
    Map<String, Object> facts = EntryHeaders.of(record);
    facts.put("callbackUrl", callbackUrl);
    byte[] request = request(record, callbackUrl).getBytes(UTF_8);
    Exchange exchange =
        route.send(route.exchange(request, facts, callbacks.idempotencyKey(record.id)));
    Answer answer = RouteCall.answerOf(exchange);
    Object last = exchange.getMessage().getBody();
    if (answer.status() == 202 || !answer.isSuccess() || last == null) {
      return answer;
    }
    byte[] body =
        last instanceof Map || last instanceof List || last instanceof Number
            ? Json.compact(last).getBytes(UTF_8)
            : RouteCall.body(exchange, Callbacks.LARGEST_RESULT + 1);
    // A route that leaves the entry as its body has no result.
    if (Arrays.equals(body, request)) {
      return answer;
    }
    try {
      return new Answer(answer.status(), answer.text(), 0, Callbacks.resultOf(body));
    } catch (IOException e) {
      String start = PlainText.excerpt(new String(body, UTF_8), 100);
      return new Answer(
          Answer.UNUSABLE, answer.text() + ", but " + e.getMessage() + ": " + start, 0, null);
    }
  }

  private static String request(EntryRecord record, String callbackUrl) {
    Json.Writable request =
        out -> {
          out.writeStartObject();
          out.writeStringField("entryId", Ids.entry(record.id));
          out.writeStringField("companyId", record.entry.companyId());
          if (record.entry.scope() != null) {
            out.writeStringField("scope", record.entry.scope());
          }
          EntryDocument.writeFields(out, record);
          out.writeStringField("callbackUrl", callbackUrl);
          out.writeEndObject();
        };
    return Json.compact(request);
  }

  @Override
  public boolean isFinal(Answer answer) {
    return answer.isSuccess() || answer.status() == 400 || answer.status() == 422;
  }

  @Override
  public void recordFinal(Tx tx, String owner, List<Ended> attempts) {
    tx.calls().answered(owner, attempts, callbackTimeout.toMillis());
  }

  @Override
  public void afterRecording() {
    onAnswers.run();
  }
}
