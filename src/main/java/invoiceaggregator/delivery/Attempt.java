package invoiceaggregator.delivery;

import invoiceaggregator.model.Answer;
import invoiceaggregator.model.Group;
import invoiceaggregator.store.Tx;
import invoiceaggregator.work.Lane;
import invoiceaggregator.work.NewFile;
import invoiceaggregator.work.RouteCall;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.output.DeferredFileOutputStream;
import org.jspecify.annotations.Nullable;

/** One attempt at one delivery. Its steps are taken in order, and none after one has failed. */
final class Attempt {
  private static final int LARGEST_IN_MEMORY = 1 << 20;
  private static final int USUAL_ENTRY = 200;
  private static final int WIDE_ENTRY = 2000;

  private final Group aggregate;
  private final Map<String, String> key;
  private final Map<String, @Nullable Object> head;
  private final List<Path> files = new ArrayList<>();
  private @Nullable DeferredFileOutputStream document;
  private Answer answer = Answer.DONE;

  Attempt(Group aggregate) {
    this.aggregate = aggregate;
    this.key = aggregate.keyParts();
    this.head = AggregateDocument.head(aggregate, key);
  }

  /** Renders the document; a large one to a file whose name starts as given. */
  void render(Tx tx, Path spool, String prefix) {
    long entries = aggregate.totals.count() + 3;
    take(
        () -> {
          try (DeferredFileOutputStream out =
              DeferredFileOutputStream.builder()
                  .setBufferSize((int) Math.min(LARGEST_IN_MEMORY, entries * USUAL_ENTRY))
                  .setThreshold((int) Math.min(LARGEST_IN_MEMORY, entries * WIDE_ENTRY))
                  .setOutputFile(spool.resolve(prefix + aggregate.aggregateId()))
                  .get()) {
            document = out;
            AggregateDocument.write(tx, aggregate, head, out);
          }
        });
  }

  /** With {@code publishingLater}, the route's files are left to {@link #publish}. */
  void send(RouteCall route, boolean publishingLater) {
    take(
        () -> {
          DeferredFileOutputStream out = document;
          Object body = out == null ? aggregate : out.isInMemory() ? out.getData() : out.getFile();
          Exchange exchange = route.exchange(body, facts(), aggregate.aggregateId());
          if (publishingLater) {
            FilePublisher.collectInto(files, exchange);
          }
          answer = RouteCall.answerOf(route.send(exchange));
        });
  }

  /** The document's fields, and each part of the key by its name. */
  private Map<String, Object> facts() {
    Map<String, Object> facts = new HashMap<>();
    head.forEach(
        (field, value) -> {
          if (value != null) {
            facts.put(field, value);
          }
        });
    // Headers ignore case, and a column must not stand in for a field such as aggregateId.
    key.forEach(
        (part, value) -> {
          if (RouteCall.mayBeHeader(part)
              && facts.keySet().stream().noneMatch(part::equalsIgnoreCase)) {
            facts.put(part, value);
          }
        });
    return facts;
  }

  void sync() {
    files.forEach(file -> take(() -> NewFile.sync(file)));
  }

  void publish(FilePublisher publisher) {
    files.forEach(file -> take(() -> publisher.name(file)));
  }

  private void take(IORunnable step) {
    if (answer.isSuccess()) {
      answer =
          Lane.answerOf(
              () -> {
                step.run();
                return answer;
              });
    }
  }

  Answer answer() {
    return answer;
  }

  void deleteSpooled() throws IOException {
    if (document != null && !document.isInMemory()) {
      Files.deleteIfExists(document.getPath());
    }
  }
}
