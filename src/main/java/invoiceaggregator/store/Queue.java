package invoiceaggregator.store;

import invoiceaggregator.model.Answer;
import invoiceaggregator.store.Events.Event;
import invoiceaggregator.store.Events.Subject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The leases and retries of one lane: the deliveries to a sink, or the service calls. */
public final class Queue {
  /** A leased row. {@code attempts} counts those that have ended. */
  public record Claim(long id, int attempts, int refusals) {}

  /** An attempt that has ended. */
  public record Ended(Claim claim, Answer answer) {
    public boolean blocks() {
      return answer.blocks(claim.refusals + 1);
    }
  }

  // Saying that a row is not done lets SQLite use the partial index.
  private static final String IN_STATE = " WHERE lane = ? AND state <> 'done' AND state = ?";
  // With || '' the planner finds the row by its id, and not among all that are running.
  private static final String LEASED =
      " WHERE id = ? AND lane || '' = ? AND state || '' = 'running' AND owner = ?";

  private final Tx tx;
  private final String table;
  private final String lane;
  private final Subject subject;

  Queue(Tx tx, String table, String lane, Subject subject) {
    this.tx = tx;
    this.table = table;
    this.lane = lane;
    this.subject = subject;
  }

  /** Leases the rows that have been due longest. */
  public List<Claim> claim(String owner, int limit) {
    return claim(owner, limit, "next_try_at");
  }

  /** Leases one row to probe with: an untried one if possible, as those that failed may be bad. */
  public List<Claim> claimProbe(String owner) {
    return claim(owner, 1, "attempts, random()");
  }

  private List<Claim> claim(String owner, int limit, String order) {
    List<Claim> claims =
        tx.list(
            "SELECT id, attempts, refusals FROM "
                + table
                + " g"
                + IN_STATE
                + " AND next_try_at <= ? ORDER BY "
                + order
                + " LIMIT ? {skip}",
            row -> new Claim(row.getLong(1), row.getInt(2), row.getInt(3)),
            lane,
            "pending",
            tx.now(),
            limit);
    if (!claims.isEmpty()) {
      tx.update(
          "UPDATE " + table + " SET state = 'running', owner = ? WHERE id {in} AND lane || '' = ?",
          owner,
          claims.stream().mapToLong(Claim::id).toArray(),
          lane);
    }
    return claims;
  }

  /** How long until a row is due, or {@link Long#MAX_VALUE} if none is pending. */
  public long untilDue() {
    long next = tx.number("SELECT min(next_try_at) FROM " + table + IN_STATE, lane, "pending");
    return next == 0 ? Long.MAX_VALUE : Math.max(0, next - tx.now());
  }

  /** Gives back whatever the node has leased and is not working on. */
  public void releaseExcept(String owner, Collection<Long> working) {
    free("owner = ? AND id NOT IN (SELECT k.value FROM {list})", owner, Tx.longs(working));
  }

  void free(String condition, Object... values) {
    List<Object> arguments = new ArrayList<>(List.of(lane, "running"));
    arguments.addAll(List.of(values));
    tx.update(
        "UPDATE " + table + " SET state = 'pending', owner = NULL" + IN_STATE + " AND " + condition,
        arguments.toArray());
  }

  /** Schedules the next try of each failure, or blocks it. */
  public void failed(String owner, List<Ended> failures) {
    log(failures);
    end(
        owner,
        failures,
        "state = ?, refusals = refusals + ?, next_try_at = ?",
        ended ->
            new Object[] {
              ended.blocks() ? "blocked" : "pending",
              ended.answer.isPassing() ? 0 : 1,
              tx.now() + ended.answer.backOff(ended.claim.attempts + 1)
            });
  }

  /** Ends attempts with the given assignments, and returns those whose lease still held. */
  List<Ended> end(
      String owner,
      List<Ended> attempts,
      String assignments,
      Function<Ended, @Nullable Object[]> values) {
    return tx.batch(
        "UPDATE "
            + table
            + " SET "
            + assignments
            + ", attempts = attempts + 1, owner = NULL, answer = ?"
            + LEASED,
        attempts,
        ended -> {
          List<@Nullable Object> arguments = new ArrayList<>(Arrays.asList(values.apply(ended)));
          arguments.addAll(List.of(ended.answer.text(), ended.claim.id, lane, owner));
          return arguments.toArray();
        });
  }

  void log(List<Ended> attempts) {
    tx.events()
        .add(
            attempts.stream()
                .map(
                    ended ->
                        new Event(
                            subject,
                            ended.claim.id,
                            tx.now(),
                            "attempt",
                            null,
                            lane + ": " + ended.answer.text()))
                .toList());
  }

  public long count(String state) {
    return tx.number("SELECT count(*) FROM " + table + IN_STATE, lane, state);
  }

  /** Whether anything is due, in flight or to be retried without a person's help. */
  public boolean hasWork() {
    // One statement, or a row that changes state between two would be missed by both.
    String any = "EXISTS (SELECT 1 FROM " + table + IN_STATE + ")";
    return tx.number("SELECT 1 WHERE " + any + " OR " + any, lane, "pending", lane, "running") == 1;
  }

  /**
   * Makes blocked rows, and those that wait for their next try, due now.
   *
   * @param id one row, or zero for all
   * @return the ids
   */
  public List<Long> retry(long id) {
    return tx.numbers(
        "UPDATE "
            + table
            + " SET state = 'pending', refusals = 0, next_try_at = ? WHERE lane = ? AND state <> 'done'"
            + " AND (state = 'blocked' OR (state = 'pending' AND attempts > 0)) AND (id = ? OR ? = 0) RETURNING id",
        tx.now(),
        lane,
        id,
        id);
  }
}
