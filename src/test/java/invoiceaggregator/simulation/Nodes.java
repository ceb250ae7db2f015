package invoiceaggregator.simulation;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import invoiceaggregator.app.Launch;
import invoiceaggregator.app.Service;
import invoiceaggregator.simulation.Schedule.CommitFault;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.StoreException;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * A schedule's running services, and the faults of their commits. One thread calls {@link #tend}.
 */
final class Nodes implements AutoCloseable {
  // How long a node of a cluster stays frozen or dead, for the other to take over.
  private static final long AWAY_NANOS = MILLISECONDS.toNanos(400);

  private final int wanted;
  private final Function<Store.Commits, Launch> launch;
  private final Runnable beforeCommit;
  private final Coverage coverage;
  private final List<Node> running = new CopyOnWriteArrayList<>();
  private final Map<Integer, CommitFault> faults = new ConcurrentHashMap<>();
  private final AtomicInteger commits = new AtomicInteger();
  private final AtomicInteger renewals = new AtomicInteger();
  private final AtomicInteger turns = new AtomicInteger();
  private volatile boolean restartWanted;
  private long startAt = System.nanoTime();

  Nodes(
      int wanted,
      Function<Store.Commits, Launch> launch,
      Runnable beforeCommit,
      Coverage coverage) {
    this.wanted = wanted;
    this.launch = launch;
    this.beforeCommit = beforeCommit;
    this.coverage = coverage;
  }

  /** Plans faults by the number of the commit from now. Earlier plans stand. */
  void plan(Map<Integer, CommitFault> planned) {
    planned.forEach((number, fault) -> faults.put(commits.get() + number, fault));
  }

  void restartOne() {
    restartWanted = true;
  }

  /** Clears crashed nodes away, and starts new ones on the same home. */
  void tend() throws IOException {
    for (Node node : List.copyOf(running)) {
      if (node.crashed || restartWanted) {
        restartWanted = false;
        running.remove(node);
        node.stop();
        boolean staysAway = !running.isEmpty() && commits.get() % 2 == 0;
        startAt = System.nanoTime() + (staysAway ? AWAY_NANOS : 0);
      }
    }
    while (running.size() < wanted && System.nanoTime() - startAt >= 0) {
      Node node = new Node();
      try {
        node.service = Service.start(launch.apply(node));
        running.add(node);
      } catch (StoreException e) {
        // A start that fails is tried again, as systemd would; but only a fault may make it fail.
        if (!node.disturbed && wanted == 1) {
          throw e;
        }
      }
    }
  }

  /** Whether a node is frozen, dead or not yet started. */
  boolean anyAway() {
    return running.size() < wanted
        || running.stream().anyMatch(node -> node.crashed || node.isFrozen());
  }

  void wake() {
    running.forEach(node -> node.service.wake());
  }

  /** The address of a living node, taking turns as a load balancer would. */
  Optional<String> url() {
    List<Node> living = running.stream().filter(node -> !node.crashed).toList();
    return living.isEmpty()
        ? Optional.empty()
        : Optional.of(living.get(turns.incrementAndGet() % living.size()).url());
  }

  @Override
  public void close() {
    faults.clear();
    running.forEach(Node::stop);
    running.clear();
  }

  private final class Node implements Store.Commits {
    Service service;
    volatile boolean crashed;
    volatile boolean disturbed;
    private volatile long thawAt = System.nanoTime();

    @Override
    public void around(Store.Commit commit) throws SQLException {
      requireAlive();
      beforeCommit.run();
      String committer = committer();
      // Leases are renewed so often here that they would draw most of the faults.
      boolean counts = !committer.equals("Node") || renewals.incrementAndGet() % 5 == 0;
      CommitFault fault = counts ? faults.remove(commits.incrementAndGet()) : null;
      if (fault != null) {
        disturbed = true;
        coverage.saw(fault, committer);
      }
      if (fault == CommitFault.FREEZE) {
        thawAt = System.nanoTime() + AWAY_NANOS;
      }
      awaitThaw();
      if (fault == null || fault == CommitFault.FREEZE) {
        requireAlive();
        commit.run();
        return;
      }
      if (fault == CommitFault.CRASH_BEFORE || fault == CommitFault.CRASH_AFTER) {
        crashed = true;
      }
      fault.strike(commit);
    }

    private void requireAlive() throws SQLException {
      if (crashed) {
        throw new SQLException("The node has crashed");
      }
    }

    boolean isFrozen() {
      return thawAt - System.nanoTime() > 0;
    }

    private void awaitThaw() throws SQLException {
      try {
        while (isFrozen()) {
          Thread.sleep(20);
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new SQLException(e);
      }
    }

    String url() {
      return service.url();
    }

    void stop() {
      if (crashed) {
        // Without its store it cannot even read what to do next, so it does not wind down in order.
        service.store().close();
      }
      service.close();
    }
  }

  /** The class whose transaction is committing. */
  private static String committer() {
    return StackWalker.getInstance()
        .walk(
            frames ->
                frames
                    .map(StackWalker.StackFrame::getClassName)
                    .filter(name -> !name.contains(".simulation.") && !name.contains(".store."))
                    .map(name -> name.substring(name.lastIndexOf('.') + 1))
                    .findFirst()
                    .orElseThrow());
  }
}
