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
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.model.ProcessDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.ToDefinition;

/** The deliveries to one sink, which is any route from {@code direct:deliver-NAME}. */
public final class Sink implements Lane<Group> {
  public static final String ROUTE_PREFIX = "direct:deliver-";

  /** Attempts beyond the concurrency, so that a document is ready when a request ends. */
  public static final int RENDERED_AHEAD = 2;

  private static final int MOST_TOGETHER = 32;
  private static final int MOST_ENTRIES_TOGETHER = 3200;

  /** What a route gets, and how it ends. */
  public enum Kind {
    /** It gets the {@link Group}, which has no entries. */
    TOTALS,
    /** It gets the document. */
    DOCUMENTS,
    /** It gets the document, and only writes it to a file of its own and publishes that. */
    FILES;

    /** The kind of a route that gets the document. */
    public static Kind of(RouteDefinition route) {
      List<ProcessorDefinition<?>> steps = route.getOutputs();
      return steps.size() == 2
              && steps.get(0) instanceof ToDefinition to
              && to.getUri().startsWith("file:")
              && to.getUri().contains("aggregateId")
              && steps.get(1) instanceof ProcessDefinition last
              && FilePublisher.BEAN.equals(last.getRef())
          ? FILES
          : DOCUMENTS;
    }
  }

  private final String name;
  private final Store store;
  private final RouteCall route;
  private final Path spool;
  private final FilePublisher files;
  private final Kind kind;
  private final Semaphore sending;

  public Sink(
      String name,
      Store store,
      ProducerTemplate routes,
      Path spool,
      FilePublisher files,
      Kind kind,
      int concurrency) {
    this.name = name;
    this.store = store;
    this.route = new RouteCall(routes, ROUTE_PREFIX + name);
    this.spool = spool;
    this.files = files;
    this.kind = kind;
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

  /** Files that are all written before any is synced share the writes of their folder. */
  @Override
  public boolean goesWith(List<Group> others, Group aggregate) {
    long entries = aggregate.totals.count();
    for (Group other : others) {
      entries += other.totals.count();
    }
    return kind == Kind.FILES && others.size() < MOST_TOGETHER && entries <= MOST_ENTRIES_TOGETHER;
  }

  @Override
  public List<Answer> attempt(List<Group> aggregates) throws IOException {
    List<Attempt> attempts = aggregates.stream().map(Attempt::new).toList();
    try {
      if (kind != Kind.TOTALS) {
        store.look(tx -> attempts.forEach(attempt -> attempt.render(tx, spool, name + "-")));
      }
      send(attempts);
      attempts.forEach(Attempt::sync);
      attempts.forEach(attempt -> attempt.publish(files));
      return attempts.stream().map(Attempt::answer).toList();
    } finally {
      for (Attempt attempt : attempts) {
        attempt.deleteSpooled();
      }
    }
  }

  private void send(List<Attempt> attempts) {
    sending.acquireUninterruptibly();
    try {
      attempts.forEach(attempt -> attempt.send(route, kind == Kind.FILES));
    } finally {
      sending.release();
    }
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
