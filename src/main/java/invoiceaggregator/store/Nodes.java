package invoiceaggregator.store;

import java.util.List;

/** The running services. One lease for each covers every batch, delivery and call that it owns. */
public final class Nodes {
  private final Tx tx;

  Nodes(Tx tx) {
    this.tx = tx;
  }

  /**
   * Extends the node's lease, or gives it a new one.
   *
   * @param backlogUntil the idle timeout waits for the batches received up to this time; or zero
   */
  public void renew(String id, long leaseMillis, long backlogUntil) {
    tx.update(
        "INSERT INTO node VALUES (?, ?, ?) ON CONFLICT (id)"
            + " DO UPDATE SET expires_at = excluded.expires_at, backlog_until = excluded.backlog_until",
        id,
        tx.now() + leaseMillis,
        backlogUntil);
  }

  public List<String> all() {
    return tx.list("SELECT id FROM node", row -> row.getString(1));
  }

  public List<String> lapsed() {
    return tx.list("SELECT id FROM node WHERE expires_at < ?", row -> row.getString(1), tx.now());
  }

  /** Ends another node's sessions, so that it cannot commit what it began before it froze. */
  public void disconnect(String id) {
    tx.dialect.disconnect(tx, id);
  }

  public void remove(String id) {
    tx.update("DELETE FROM node WHERE id = ?", id);
  }

  /** Frees the work of every node that is gone. */
  public void freeOrphans() {
    String orphaned = "owner NOT IN (SELECT id FROM node)";
    tx.update(
        "UPDATE batch SET owner = NULL WHERE stage = 'READING' AND owner IS NOT NULL AND "
            + orphaned);
    for (String sink : tx.controls().sinks()) {
      tx.deliveries().queue(sink).free(orphaned);
    }
    tx.calls().queue().free(orphaned);
  }

  long backlogUntil() {
    return tx.number("SELECT max(backlog_until) FROM node");
  }
}
