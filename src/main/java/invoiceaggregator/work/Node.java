package invoiceaggregator.work;

import invoiceaggregator.store.Store;
import invoiceaggregator.store.StoreException;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This service's membership: it renews its own lease, and frees the work of lapsed nodes. */
public final class Node implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Node.class);
  private static final long LEASE_MILLIS = 15_000;
  private static final long HEARTBEAT_MILLIS = 3000;
  private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(LEASE_MILLIS);

  private final Store store;
  private final NodeLock lock;
  private final Loop loop = new Loop("Renewing the node's lease", this::beat);
  private final Loop watch = new Loop("Watching the other nodes", this::watch);
  private final Set<String> cutOff = ConcurrentHashMap.newKeySet();
  private long judgeFrom = System.nanoTime();
  private volatile long backlogUntil = Long.MAX_VALUE;

  public Node(Store store, NodeLock lock) {
    this.store = store;
    this.lock = lock;
  }

  public String id() {
    return lock.id();
  }

  /** Joins, with the idle timeout waiting until {@link #backlogUntil} says otherwise. */
  public void start() throws IOException {
    if (store.isShared()) {
      store.look(tx -> tx.nodes().disconnect(lock.predecessor()));
      watch.start();
    }
    remove(store.isShared() ? List.of(lock.predecessor()) : store.read(tx -> tx.nodes().all()));
    lock.succeed();
    renew();
    loop.start();
  }

  /** Makes the idle timeout wait for the batches received up to this time; zero for none. */
  public void backlogUntil(long time) {
    if (backlogUntil != time) {
      backlogUntil = time;
      loop.wake();
    }
  }

  /** Renews the lease, and looks for lapsed ones, now. */
  public void wake() {
    loop.wake();
    watch.wake();
  }

  private long beat() {
    renew();
    if (!store.isShared()) {
      // The file lock is the lease, so an idle service need not write.
      return Long.MAX_VALUE;
    }
    List<String> gone = List.copyOf(cutOff);
    remove(gone);
    gone.forEach(cutOff::remove);
    return HEARTBEAT_MILLIS;
  }

  /**
   * Ends the sessions of lapsed nodes. A frozen node may hold a lock that every writer waits for,
   * the heartbeat included, so this has its own thread and takes no lock.
   */
  private long watch() {
    List<String> lapsed;
    try {
      lapsed = store.read(tx -> tx.nodes().lapsed());
    } catch (StoreException e) {
      // Nobody can renew during an outage, so everyone gets time to do so after it.
      judgeFrom = System.nanoTime() + GRACE_NANOS;
      throw e;
    }
    for (String node : lapsed) {
      if (!node.equals(id()) && System.nanoTime() - judgeFrom >= 0) {
        store.look(tx -> tx.nodes().disconnect(node));
        if (cutOff.add(node)) {
          LOG.warn("Node {} has not renewed its lease; its work is free to be taken over", node);
        }
        loop.wake();
      }
    }
    return Loop.POLL_MILLIS;
  }

  private void renew() {
    store.change(tx -> tx.nodes().renew(id(), LEASE_MILLIS, backlogUntil));
  }

  private void remove(List<String> nodes) {
    store.change(
        tx -> {
          nodes.forEach(tx.nodes()::remove);
          tx.nodes().freeOrphans();
        });
  }

  /** Leaves, so that others take over at once. */
  @Override
  public void close() {
    watch.close();
    loop.close();
    try {
      remove(List.of(id()));
    } catch (StoreException e) {
      LOG.warn("The store is down, so this node's lease will have to lapse: {}", e.getMessage());
    }
  }
}
