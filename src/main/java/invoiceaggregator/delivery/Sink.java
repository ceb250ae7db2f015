package invoiceaggregator.delivery;

import invoiceaggregator.model.Answer;
import invoiceaggregator.model.Group;
import invoiceaggregator.store.Controls.Pause;
import invoiceaggregator.store.Queue;
import invoiceaggregator.store.Queue.Ended;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.Tx;
import invoiceaggregator.work.Lane;
import invoiceaggregator.work.RouteCall;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Semaphore;
import org.apache.camel.ProducerTemplate;
import org.apache.commons.io.output.DeferredFileOutputStream;
import org.jspecify.annotations.Nullable;

/** The deliveries to one sink, which is any route from {@code direct:deliver-NAME}. */
public final class Sink implements Lane<Group> {
  public static final String ROUTE_PREFIX = "direct:deliver-";

  /** Attempts beyond the concurrency, so that a document is ready when a request ends. */
  public static final int RENDERED_AHEAD = 2;

  private static final int LARGEST_IN_MEMORY = 1 << 20;
  private static final int USUAL_ENTRY = 256;

  private final String name;
  private final Store store;
  private final RouteCall route;
  private final Path spool;
  private final FilePublisher files;
  private final boolean rendered;
  private final Semaphore sending;

  /** Unless it is {@code rendered}, the route gets the {@link Group}, which has no entries. */
  public Sink(
      String name,
      Store store,
      ProducerTemplate routes,
      Path spool,
      FilePublisher files,
      boolean rendered,
      int concurrency) {
    this.name = name;
    this.store = store;
    this.route = new RouteCall(routes, ROUTE_PREFIX + name);
    this.spool = spool;
    this.files = files;
    this.rendered = rendered;
    this.sending = new Semaphore(concurrency, true);
  }

  @Override
  public String title() {
    return "Deliveries to " + name;
  }

  @Override
  public Queue queue(Tx tx) {
    return tx.deliveries().queue(name);
  }

  @Override
  public boolean isPaused(Tx tx) {
    return route.isStopped() || tx.controls().isPaused(Pause.DELIVERIES);
  }

  @Override
  public Map<Long, Group> load(Tx tx, List<Long> ids) {
    Map<Long, Group> aggregates = new HashMap<>();
    tx.groups().load(ids).forEach(aggregate -> aggregates.put(aggregate.id, aggregate));
    return aggregates;
  }

  @Override
  public Answer attempt(Group aggregate) throws IOException {
    Map<String, @Nullable Object> head = AggregateDocument.head(aggregate);
    if (!rendered) {
      return send(aggregate, aggregate, head);
    }
    Path large = spool.resolve(name + "-" + aggregate.aggregateId());
    DeferredFileOutputStream document =
        DeferredFileOutputStream.builder()
            .setBufferSize(
                (int) Math.min(LARGEST_IN_MEMORY, (aggregate.totals.count() + 2) * USUAL_ENTRY))
            .setThreshold(LARGEST_IN_MEMORY)
            .setOutputFile(large)
            .get();
    try {
      try (document) {
        store.look(tx -> render(tx, aggregate, head, document));
      }
      Object body = document.isInMemory() ? document.getData() : large.toFile();
      return send(body, aggregate, head);
    } finally {
      if (!document.isInMemory()) {
        Files.deleteIfExists(large);
      }
    }
  }

  private Answer send(Object body, Group aggregate, Map<String, @Nullable Object> head)
      throws IOException {
    Map<String, Object> facts = facts(aggregate, head);
    sending.acquireUninterruptibly();
    try {
      return RouteCall.answerOf(route.send(body, facts, aggregate.aggregateId()));
    } finally {
      sending.release();
    }
  }

  private static void render(
      Tx tx,
      Group aggregate,
      Map<String, @Nullable Object> head,
      DeferredFileOutputStream document) {
    try {
      AggregateDocument.write(tx, aggregate, head, document);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The document's fields, and each part of the key by its name. */
  private static Map<String, Object> facts(Group aggregate, Map<String, @Nullable Object> head) {
    // Headers ignore case, and a column must not stand in for a field such as aggregateId.
    Map<String, Object> facts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    facts.putAll(aggregate.keyParts());
    facts.keySet().removeIf(part -> !RouteCall.mayBeHeader(part));
    head.forEach(
        (field, value) -> {
          if (value != null) {
            facts.put(field, value);
          }
        });
    return facts;
  }

  @Override
  public boolean isFinal(Answer answer) {
    return answer.isSuccess();
  }

  @Override
  public void beforeRecording() throws IOException {
    files.syncFolders();
  }

  @Override
  public void recordFinal(Tx tx, String owner, List<Ended> attempts) {
    tx.deliveries().delivered(name, owner, attempts);
  }
}
