package invoiceaggregator.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Deliveries and service calls, as an operator sees and repairs them. */
public final class Journeys {
  private static final String COLUMNS = "SELECT id, lane, state, attempts, answer, next_try_at, ";
  private static final String DELIVERIES = COLUMNS + "done_at FROM delivery ";

  /**
   * An aggregate's way to a sink, or an entry's way through the service.
   *
   * @param state as the schema names it
   * @param answer that of the last attempt
   */
  public record Journey(
      long id,
      String lane,
      String state,
      int attempts,
      @Nullable String answer,
      long nextTryAt,
      long doneAt) {
    public boolean isDone() {
      return state.equals("done");
    }
  }

  private final Tx tx;

  public Journeys(Tx tx) {
    this.tx = tx;
  }

  public List<Journey> deliveriesOf(long groupId) {
    return tx.list(DELIVERIES + "WHERE id = ? ORDER BY id, lane", Journeys::map, groupId);
  }

  public Optional<Journey> callOf(long entryId) {
    return tx.first(COLUMNS + "0 FROM service_call WHERE id = ?", Journeys::map, entryId);
  }

  /** The deliveries to these sinks that are done, or else in these states; the latest first. */
  public Page<Journey> deliveries(
      List<String> sinks, List<String> states, @Nullable Cursor after, int limit) {
    Cursor from = after == null ? Cursor.NEWEST : after;
    Function<Journey, Cursor> place =
        row ->
            new Cursor(row.isDone() ? row.doneAt : row.nextTryAt, row.id, sinks.indexOf(row.lane));
    List<Journey> found = new ArrayList<>();
    for (String sink : sinks) {
      for (String state : states) {
        String condition =
            state.equals("done")
                ? "state = 'done' AND lane = ? AND state || '' = ? AND (done_at, id) <= (?, ?) ORDER BY done_at DESC"
                : "state <> 'done' AND lane = ? AND state = ? AND (next_try_at, id) <= (?, ?) ORDER BY next_try_at DESC";
        found.addAll(
            tx.list(
                DELIVERIES + "WHERE " + condition + ", id DESC LIMIT ?",
                Journeys::map,
                sink,
                state,
                from.time(),
                from.group(),
                limit + 2));
      }
    }
    found.removeIf(row -> Cursor.NEWEST_FIRST.compare(place.apply(row), from) <= 0);
    found.sort(Comparator.comparing(place, Cursor.NEWEST_FIRST));
    return Page.of(found, limit, place);
  }

  /** Makes a delivery that is done pending again, unless someone else just has. */
  public boolean reopen(Journey done) {
    int rows =
        tx.update(
            "UPDATE delivery SET state = 'pending', attempts = 0, refusals = 0, answer = NULL, done_at = 0,"
                + " next_try_at = ?, created_at = ? WHERE id = ? AND lane = ? AND state || '' = 'done'",
            tx.now(),
            tx.now(),
            done.id,
            done.lane);
    tx.ledger().count(Ledger.DELIVERED + done.lane, -rows);
    return rows == 1;
  }

  /** How many deliveries to these sinks were made from the first time up to the second. */
  public long deliveredBetween(List<String> sinks, long from, long to) {
    long count = 0;
    for (String sink : sinks) {
      count +=
          tx.number(
              "SELECT count(*) FROM delivery WHERE state = 'done' AND lane = ? AND done_at >= ? AND done_at < ?",
              sink,
              from,
              to);
    }
    return count;
  }

  private static Journey map(ResultSet row) throws SQLException {
    return new Journey(
        row.getLong(1),
        row.getString(2),
        row.getString(3),
        row.getInt(4),
        row.getString(5),
        row.getLong(6),
        row.getLong(7));
  }
}
