package invoiceaggregator.simulation;

import com.fasterxml.jackson.databind.JsonNode;
import invoiceaggregator.simulation.Schedule.HttpFault;
import invoiceaggregator.simulation.checker.Row.Handling;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Receiver.Answer;
import invoiceaggregator.testing.Receiver.Request;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The HTTP sink's receiver and the per-entry service, behind a network that has faults. */
final class Partners implements AutoCloseable {
  static final Duration TIMEOUT = Duration.ofMillis(600);

  private final Map<Integer, HttpFault> faults;
  private final Consumers consumers;
  private final Client client;
  private final Tasks callbacks;
  private final Coverage coverage;
  private final AtomicInteger requests = new AtomicInteger();
  private final Map<String, String> firstKeyOfRow = new ConcurrentHashMap<>();
  private final List<Tasks.Task> kept = new ArrayList<>();
  private final Receiver server = Receiver.start();
  private boolean workerAway = true;

  Partners(
      Map<Integer, HttpFault> faults,
      Consumers consumers,
      Client client,
      Tasks callbacks,
      Coverage coverage) {
    this.faults = faults;
    this.consumers = consumers;
    this.client = client;
    this.callbacks = callbacks;
    this.coverage = coverage;
  }

  /** Returns the address, which has the paths /sink and /service. */
  String start() {
    return server.handle(this::throughTheNetwork).url();
  }

  private Answer throughTheNetwork(Request request) throws InterruptedException {
    HttpFault fault = faults.get(requests.incrementAndGet());
    if (fault == null) {
      return answer(request);
    }
    coverage.saw("HTTP faults at " + request.path(), fault);
    return switch (fault) {
      case REQUEST_LOST -> Answer.drop();
      case ANSWER_LOST -> {
        var unused = answer(request);
        yield Answer.drop();
      }
      case LATE -> {
        Thread.sleep(TIMEOUT.plusMillis(150).toMillis());
        yield answer(request);
      }
      case UNAVAILABLE -> Answer.status(503);
      case THROTTLED -> Answer.status(429).withHeader("Retry-After", "20");
      case GONE -> Answer.status(410);
    };
  }

  private Answer answer(Request request) throws InterruptedException {
    String key = request.header("Idempotency-Key");
    if (request.path().equals("/sink")) {
      consumers.posted(key.replace("\"", ""), request.text());
      return Answer.status(204);
    }
    JsonNode entry = request.json();
    String tag = entry.at("/attributes/tag").asText();
    String result = "{\"for\": \"" + tag + "\"}";
    String path = URI.create(entry.get("callbackUrl").asText()).getPath();
    boolean first = firstKeyOfRow.computeIfAbsent(tag, unused -> key).equals(key);
    Tasks.Task callBack = () -> client.post(path, key, result);
    Handling handling = Handling.valueOf(entry.at("/attributes/handling").asText());
    switch (handling.rejectsOnce() && !first ? Handling.RESULT : handling) {
      case RESULT -> {
        return Answer.json(result);
      }
      case NO_RESULT -> {
        return Answer.status(204);
      }
      case REFUSED_ONCE -> {
        return Answer.status(422).withBody("No such cost centre");
      }
      case FAILED_ONCE -> callbacks.start(5, () -> client.post(path + "/failure", key, "{}"));
      case CALL_BACK -> callbacks.start(5, callBack);
      case EARLY_CALL_BACK -> client.post(path, key, result);
      case LATE_CALL_BACK -> keep(callBack);
    }
    return Answer.status(202);
  }

  private synchronized void keep(Tasks.Task callBack) {
    if (workerAway) {
      kept.add(callBack);
    } else {
      callbacks.start(0, callBack);
    }
  }

  synchronized void workerReturns() {
    workerAway = false;
    kept.forEach(this::keep);
    kept.clear();
  }

  @Override
  public void close() {
    server.close();
  }
}
