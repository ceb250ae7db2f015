package invoiceaggregator.completion;

import invoiceaggregator.model.CompletionRules;
import invoiceaggregator.store.Sealing;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.Tx;
import invoiceaggregator.work.Loop;
import java.util.concurrent.TimeUnit;

/**
 * Seals what is due by the store's clock. Camel's timer wakes it; it also wakes by itself, for the
 * schedule, the greatest age, and the timers that a restart or a dead node has lost.
 */
public final class Sealer implements AutoCloseable {
  private static final long LEAST_PAUSE_MILLIS = 20;
  private static final long LONGEST_WAIT_MILLIS = 4000;

  private final Store store;
  private final CompletionRules rules;
  private final Runnable onSealed;
  private final Loop loop = new Loop("Sealing", this::step);

  public Sealer(Store store, CompletionRules rules, Runnable onSealed) {
    this.store = store;
    this.rules = rules;
    this.onSealed = onSealed;
  }

  /** Seals what fell due while the service was down, before new entries can join it. */
  public void start() {
    CompletionRules byAge = new CompletionRules(null, rules.maxAge(), rules.schedule());
    while (store.read(tx -> new Sealing(tx).anyDue(byAge))
        && store.write(tx -> new Sealing(tx).sealDue(byAge)) > 0) {
      onSealed.run();
    }
    loop.start();
  }

  public void wake() {
    loop.wake();
  }

  private long step() {
    long began = System.nanoTime();
    long wait = store.read(this::untilNextLook);
    // Looking past many groups that wait for a batch is slow, and must not crowd that batch out.
    long pause =
        Math.max(LEAST_PAUSE_MILLIS, 10 * TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began));
    if (wait == 0 && store.write(tx -> new Sealing(tx).sealDue(rules)) > 0) {
      onSealed.run();
      return 0;
    }
    return Math.max(Math.min(pause, 10 * Loop.POLL_MILLIS), wait);
  }

  /** Zero if a group is due. */
  private long untilNextLook(Tx tx) {
    Sealing sealing = new Sealing(tx);
    // New entries wake the sealer, but another node's and a command's do not.
    long longest = store.isShared() ? Loop.POLL_MILLIS : LONGEST_WAIT_MILLIS;
    if (tx.ledger().openGroups() == 0) {
      return longest;
    }
    if (sealing.anyDue(rules)) {
      return 0;
    }
    return Math.min(
        sealing.untilNextDue(rules), sealing.anyPastTimeout(rules) ? Loop.POLL_MILLIS : longest);
  }

  @Override
  public void close() {
    loop.close();
  }
}
