package invoiceaggregator.store;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Json;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a request's file does not say about it: its Idempotency-Key, its headers and its answer. */
public final class Requests {
  private static final String SELECT =
      "SELECT token, name, hash, reading, status, answer FROM request ";

  /**
   * One request, with all its repeats.
   *
   * @param token that of its batch
   * @param hash of its body
   * @param reading what it adds to the settings that it is read with
   */
  public record Request(
      String token, String name, String hash, Map<String, String> reading, @Nullable Reply reply) {}

  /** An HTTP status and a JSON body. */
  public record Reply(int status, String json) {}

  private final Tx tx;

  Requests(Tx tx) {
    this.tx = tx;
  }

  public Optional<Request> byKey(String key) {
    return tx.first(SELECT + "WHERE idempotency_key = ?", Requests::map, key);
  }

  /** Adds the request, or returns the earlier one that has its key. */
  public Request claim(@Nullable String key, Request request) {
    tx.update(
        "INSERT INTO request (token, idempotency_key, name, hash, reading)"
            + " VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        request.token,
        key,
        request.name,
        request.hash,
        Json.compact(request.reading));
    return key == null ? request : byKey(key).orElseThrow();
  }

  /** Records the reply unless there is one already, and returns the first. */
  public Reply reply(String token, Reply reply) {
    tx.update(
        "UPDATE request SET status = ?, answer = ? WHERE token = ? AND answer IS NULL",
        reply.status,
        reply.json,
        token);
    return byToken(token).map(Request::reply).orElse(reply);
  }

  /** What the request behind a batch adds to its settings, also when it is reprocessed. */
  public Map<String, String> readingOf(Batch batch) {
    Batch first = batch;
    while (first != null && first.rereads() != 0) {
      // Retention may have forgotten it.
      first = tx.batches().byId(first.rereads()).orElse(null);
    }
    return first != null && first.kind() == Batch.Kind.HTTP
        ? byToken(first.token()).map(Request::reading).orElse(Map.of())
        : Map.of();
  }

  /** Frees the keys of batches that are gone. */
  void forget(Collection<String> tokens) {
    tx.batch("DELETE FROM request WHERE token = ?", tokens, token -> new Object[] {token});
  }

  private Optional<Request> byToken(String token) {
    return tx.first(SELECT + "WHERE token = ?", Requests::map, token);
  }

  private static Request map(ResultSet row) throws SQLException {
    String answer = row.getString(6);
    return new Request(
        row.getString(1),
        row.getString(2),
        row.getString(3),
        Json.fields(row.getString(4)),
        answer == null ? null : new Reply(row.getInt(5), answer));
  }
}
