package invoiceaggregator.ingest;

import invoiceaggregator.input.Reading;
import invoiceaggregator.model.Correlation;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.State;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.Tx;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;
import org.apache.camel.AggregationStrategy;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.processor.aggregate.AggregateProcessor;
import org.apache.camel.spi.Registry;
import org.apache.camel.support.DefaultExchange;
import org.jspecify.annotations.Nullable;

/** The one way in for every source: a transaction for each slice, around the intake route. */
public final class Intake {
  public static final String ROUTE = "direct:intake";

  // Camel keeps a timer for each key on the heap. Beyond these the sealer's sweep does the job.
  private static final long MOST_TIMERS = 50_000;

  /**
   * What the started routes turned out to be.
   *
   * @param timed whether groups time out in this run at all
   */
  public record Wiring(
      ProducerTemplate routes, AggregateProcessor aggregator, boolean timed, boolean hasService) {}

  private final Store store;
  private final Correlation correlation;
  private final Runnable onCommitted;
  private final ReentrantLock turn = new ReentrantLock(true);
  private final AtomicBoolean neededAPerson = new AtomicBoolean();
  private volatile @Nullable Wiring wiring;
  private volatile @Nullable Routing current;
  private volatile boolean closed;
  private boolean timers;
  private long timeout;

  public Intake(Store store, List<String> correlation, Runnable onCommitted) {
    this.store = store;
    this.correlation = new Correlation(correlation.stream().map(EntryHeaders::spelling).toList());
    this.onCommitted = onCommitted;
  }

  /** Offers the beans that routes/intake.camel.yaml refers to. */
  public void bind(Registry registry) {
    registry.bind("entryRepository", new EntryRepository(this));
    registry.bind("groupRepository", new GroupRepository(this));
    registry.bind("nextEntry", (AggregationStrategy) (group, entry) -> entry);
    registry.bind(
        "entryEnded",
        (AggregationStrategy) (previous, entry) -> ended(Objects.requireNonNull(entry)));
    registry.bind(
        "awaitService", (Processor) entry -> entry.setRouteStop(current().awaitService()));
  }

  public void start(Wiring wiring) {
    this.wiring = wiring;
  }

  /** Commits a slice, and returns the entries that it stored. */
  List<EntryRecord> commit(Slice slice) {

    Reading reading = new Reading(slice.batch().reading());
    return inTurn(tx -> new SliceCommit(this, tx, slice, reading).run());
  }

  /** Runs a transaction that routes entries. A node routes one slice at a time. */
  public List<EntryRecord> inTurn(Function<Tx, List<EntryRecord>> work) {
    List<EntryRecord> entries;
    turn.lock();
    try {
      entries = store.write(work);
    } finally {
      turn.unlock();
    }
    if (entries.stream()
        .anyMatch(entry -> entry.state() == State.HELD || entry.state() == State.REJECTED)) {
      neededAPerson.set(true);
    }
    if (!turn.isHeldByCurrentThread()) {
      onCommitted.run();
    }
    return entries;
  }

  /** Makes one transaction of every one within the work. Only for a store that is not shared. */
  void together(Runnable work) {
    inTurn(
        tx -> {
          work.run();
          return List.of();
        });
  }

  public Routing routing(Tx tx) {
    timers = wiring().timed && tx.ledger().openGroups() < MOST_TIMERS;
    return new Routing(this, tx, correlation);
  }

  /** Whether anything has been rejected or held since the start. */
  public boolean neededAPerson() {
    return neededAPerson.get();
  }

  void batchRejected() {
    neededAPerson.set(true);
  }

  /** Makes the slice under way roll back, and any later one. */
  public void close() {
    closed = true;
  }

  boolean isClosed() {
    return closed;
  }

  boolean hasService() {
    return wiring().hasService;
  }

  ProducerTemplate routes() {
    return wiring().routes;
  }

  CamelContext context() {
    return routes().getCamelContext();
  }

  /** Returns the route's failure, if any. */
  @Nullable Throwable send(Routing routing, Iterator<Message> entries) {
    AggregateProcessor aggregator = wiring().aggregator;
    timeout = aggregator.getCompletionTimeout();
    Exchange slice = new DefaultExchange(context());
    slice.getIn().setBody(entries);
    current = routing;
    try {
      return routes().send(ROUTE, slice).getException();
    } finally {
      aggregator.setCompletionTimeout(timeout);
      current = null;
    }
  }

  /** Whether the next entry restarts its key's timer. Once a slice is enough, and far cheaper. */
  void restartTimer(boolean restart) {
    wiring().aggregator.setCompletionTimeout(timers && restart ? timeout : 0);
  }

  private Exchange ended(Exchange entry) {
    Throwable failure = entry.getException();
    current()
        .end(
            failure != null
                ? failure
                : entry.getProperty(Exchange.EXCEPTION_CAUGHT, Throwable.class));
    // The failure is the entry's own, and must not become the slice's.
    entry.setException(null);
    entry.setRouteStop(false);
    return entry;
  }

  boolean isRoutingHere() {
    Routing routing = current;
    return routing != null && routing.isOnItsThread();
  }

  Routing current() {
    Routing routing = current;
    if (routing == null || !routing.isOnItsThread()) {
      throw new IllegalStateException(
          "Entries must stay on their slice's thread, and enter only through a source");
    }
    return routing;
  }

  private Wiring wiring() {
    return Objects.requireNonNull(wiring);
  }
}
