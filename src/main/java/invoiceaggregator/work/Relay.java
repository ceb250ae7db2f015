package invoiceaggregator.work;

import invoiceaggregator.model.Answer;
import invoiceaggregator.model.Faults;
import invoiceaggregator.store.Queue;
import invoiceaggregator.store.Queue.Claim;
import invoiceaggregator.store.Queue.Ended;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.StoreException;
import invoiceaggregator.store.Tx;
import java.io.IOException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Leases a lane's due rows, makes their attempts concurrently and records how they ended. One
 * transaction records many attempts and leases the next, while the workers go on.
 */
public final class Relay<T> implements AutoCloseable {
  private static final long RECORD_WITHIN_MILLIS = 100;

  /** The answer is null if the attempt was not made after all. */
  private record Returned(Claim claim, @Nullable Answer answer) {}

  private record Leased<T>(List<Claim> claims, Map<Long, T> items) {}

  /** What one thread attempts together. */
  private record Task<T>(List<Claim> claims, List<T> items) {}

  private final Store store;
  private final String owner;
  private final Clock clock;
  private final Lane<T> lane;
  private final int leaseAhead;
  private final ExecutorService workers;
  private final Loop loop;
  private final LaneLog log;
  private final Breaker breaker = new Breaker();
  private final ConcurrentLinkedQueue<Returned> returned = new ConcurrentLinkedQueue<>();
  private final AtomicInteger unreturned = new AtomicInteger();
  private final AtomicLong finished = new AtomicLong();
  private volatile boolean closing;
  private volatile boolean paused;

  // Only the loop's thread uses these, and the closing thread after it.
  private final Set<Long> leased = new HashSet<>();
  private final List<Ended> finals = new ArrayList<>();
  private final List<Ended> failures = new ArrayList<>();
  private boolean strayLeases;

  /** At most {@code leaseAhead} rows are leased at a time, so that other nodes get their share. */
  public Relay(
      Store store, String owner, Clock clock, Lane<T> lane, int concurrency, int leaseAhead) {
    this.store = store;
    this.owner = owner;
    this.clock = clock;
    this.lane = lane;
    this.leaseAhead = leaseAhead;
    this.workers = Threads.pool(lane.title(), concurrency);
    this.loop = new Loop(lane.title(), this::step);
    this.log = new LaneLog(lane.title());
  }

  public void start() {
    loop.start();
  }

  public void wake() {
    loop.wake();
  }

  /** How many attempts have ended for good, which shows progress. */
  public long finished() {
    return finished.get();
  }

  /** Whether anything is under way or still to be tried, on any node. */
  public boolean hasWork() {
    return store.read(tx -> !lane.isPaused(tx) && lane.queue(tx).hasWork());
  }

  private synchronized long step() throws IOException {
    collect();
    log.logIfDue();
    int busy = unreturned.get();
    boolean probing = breaker.isOpen();
    long untilProbe = probing ? breaker.untilProbe(clock.millis()) : 0;
    int room = closing || untilProbe > 0 ? 0 : (probing ? 1 : leaseAhead) - busy;
    long idle = busy > 0 ? RECORD_WITHIN_MILLIS : Loop.POLL_MILLIS;
    if (finals.isEmpty() && failures.isEmpty() && !strayLeases) {
      long wait =
          room <= 0
              ? untilProbe
              : store.read(tx -> lane.isPaused(tx) ? idle : lane.queue(tx).untilDue());
      if (room <= 0 || wait > 0) {
        return wait > 0 ? Math.min(wait, idle) : idle;
      }
    }
    lane.beforeRecording();
    Leased<T> next;
    try {
      next = store.write(tx -> recordAndLease(tx, room, probing));
    } catch (StoreException e) {
      // It may have committed, leasing rows that we know nothing of.
      strayLeases = true;
      throw e;
    }
    boolean recorded = !finals.isEmpty() || !failures.isEmpty();
    log.add(finals, failures);
    finished.addAndGet(finals.size());
    finals.clear();
    failures.clear();
    strayLeases = false;
    if (recorded) {
      lane.afterRecording();
    }
    handOut(next, probing);
    return RECORD_WITHIN_MILLIS;
  }

  private void handOut(Leased<T> next, boolean probing) {
    unreturned.addAndGet(next.claims.size());
    List<Task<T>> tasks = new ArrayList<>();
    for (Claim claim : next.claims) {
      leased.add(claim.id());
      T item = next.items.get(claim.id());
      if (item == null) {
        giveBack(claim, null);
        continue;
      }
      if (tasks.isEmpty() || !lane.goesWith(tasks.get(tasks.size() - 1).items, item)) {
        tasks.add(new Task<>(new ArrayList<>(), new ArrayList<>()));
      }
      tasks.get(tasks.size() - 1).claims.add(claim);
      tasks.get(tasks.size() - 1).items.add(item);
    }
    tasks.forEach(task -> workers.execute(() -> attempt(task, probing)));
  }

  private void collect() {
    for (Returned one = returned.poll(); one != null; one = returned.poll()) {
      leased.remove(one.claim.id());
      if (one.answer == null) {
        strayLeases = true;
      } else {
        (lane.isFinal(one.answer) ? finals : failures).add(new Ended(one.claim, one.answer));
      }
    }
  }

  private Leased<T> recordAndLease(Tx tx, int room, boolean probing) {
    Queue queue = lane.queue(tx);
    lane.recordFinal(tx, owner, finals);
    queue.failed(owner, failures);
    if (strayLeases) {
      queue.releaseExcept(owner, leased);
    }
    paused = lane.isPaused(tx);
    List<Claim> claims =
        room <= 0 || paused
            ? List.of()
            : probing ? queue.claimProbe(owner) : queue.claim(owner, room);
    return new Leased<>(
        claims,
        claims.isEmpty() ? Map.of() : lane.load(tx, claims.stream().map(Claim::id).toList()));
  }

  private void attempt(Task<T> task, boolean probe) {
    List<Answer> answers = List.of();
    try {
      if (!closing && !paused && (probe || !breaker.isOpen())) {
        answers = answersTo(task.items);
      }
    } finally {
      for (int i = 0; i < task.claims.size(); i++) {
        Answer answer = answers.isEmpty() ? null : answers.get(i);
        if (answer != null) {
          breaker.ended(new Ended(task.claims.get(i), answer), probe, clock.millis());
        }
        giveBack(task.claims.get(i), answer);
      }
    }
  }

  private List<Answer> answersTo(List<T> items) {
    try {
      return lane.attempt(items);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      return Collections.nCopies(items.size(), Answer.fault(Faults.describe(e)));
    }
  }

  private void giveBack(Claim claim, @Nullable Answer answer) {
    returned.add(new Returned(claim, answer));
    int left = unreturned.decrementAndGet();
    if (left == 0 || left == leaseAhead / 2) {
      loop.wake();
    }
  }

  /** Starts no further attempt, so that several relays can wind down together. */
  public void beginClosing() {
    closing = true;
  }

  /** Gives attempts a moment to end. Whatever is left is tried again after the next start. */
  @Override
  public void close() {
    closing = true;
    loop.close();
    workers.shutdown();
    try {
      if (!workers.awaitTermination(1, TimeUnit.SECONDS)) {
        workers.shutdownNow();
      }
      step();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IOException | StoreException e) {
      LoggerFactory.getLogger(Relay.class)
          .warn(
              "{}: the last attempts were not recorded and will repeat: {}",
              lane.title(),
              Faults.describe(e));
    }
    log.log();
  }
}
