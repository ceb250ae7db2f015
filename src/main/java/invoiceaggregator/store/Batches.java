package invoiceaggregator.store;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Batch.Kind;
import invoiceaggregator.model.Batch.Stage;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.State;
import invoiceaggregator.model.Tally;
import invoiceaggregator.model.Totals;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Batches, their leases and their checkpoints. */
public final class Batches {
  private static final long TAKE_OVER_MILLIS = 30_000;
  private static final String COLUMNS =
      "id, kind, name, token, stage, origin_id, rereads, hash, length, reading, next_ordinal, stored,"
          + " expected, last_entry_id, owner, received_at, finished_at, withdrawn_at, inbox, path,"
          + " first_path, problem";
  static final String SELECT = "SELECT " + COLUMNS + " FROM batch g ";

  /** A batch's bytes, and the settings to read them with. */
  public record Content(String hash, long length, Map<String, String> reading) {}

  private final Tx tx;

  Batches(Tx tx) {
    this.tx = tx;
  }

  public Optional<Batch> byId(long id) {
    return tx.first(SELECT + "WHERE id = ?", Batches::map, id);
  }

  public Optional<Batch> byToken(String token) {
    return tx.first(SELECT + "WHERE token = ?", Batches::map, token);
  }

  /** Finds the batch and keeps other nodes from changing it. */
  public Optional<Batch> lock(String token) {
    return tx.first(SELECT + "WHERE token = ? {lock}", Batches::map, token);
  }

  /** Adds a batch that has no bytes yet: it is queued until {@link #begin}. */
  public Batch add(
      Kind kind, String name, String token, @Nullable String inbox, long rereads, long receivedAt) {
    return tx.first(
            "INSERT INTO batch (kind, name, token, stage, received_at, inbox, rereads)"
                + " VALUES (?, ?, ?, 'QUEUED', ?, ?, ?) RETURNING "
                + COLUMNS,
            Batches::map,
            kind.name(),
            name,
            token,
            receivedAt,
            inbox,
            rereads)
        .orElseThrow();
  }

  /** The batch of a staging table or a repair, which has no bytes, no lease and no end. */
  public Batch endless(Kind kind, String name, String token, Map<String, String> reading) {
    long id = byToken(token).orElseGet(() -> add(kind, name, token, null, 0, tx.now())).id();
    return change("stage = 'READ', origin_id = id, reading = ?", id, Json.compact(reading));
  }

  /** Asks a running service to read a batch's file again. */
  public Batch queueAgain(Batch batch) {
    return add(
        Kind.FILE, batch.name(), "again-" + UUID.randomUUID(), batch.inbox(), batch.id(), tx.now());
  }

  /** Marks the batch, which stops its reading at the next slice. */
  public Batch withdraw(Batch batch) {
    return change("withdrawn_at = ?", batch.id(), tx.now());
  }

  public List<Batch> queued() {
    return tx.list(SELECT + "WHERE stage = 'QUEUED' ORDER BY id", Batches::map);
  }

  /** Records what is to be read, and leases the batch. */
  public Batch begin(Batch batch, Content content, String owner) {
    String headers = headersOf(content.reading);
    long origin =
        batch.rereads() != 0
            ? byId(batch.rereads()).orElseThrow().originId()
            : originOf(batch, content.hash, headers);
    return change(
        "stage = 'READING', origin_id = ?, hash = ?, headers = ?, length = ?, reading = ?, owner = ?",
        batch.id(),
        origin,
        content.hash,
        headers,
        content.length,
        Json.compact(content.reading),
        owner);
  }

  private static String headersOf(Map<String, String> reading) {
    Map<String, String> used = new TreeMap<>(reading);
    used.keySet().removeIf(key -> !key.startsWith(Batch.HEADER_PREFIX));
    return used.isEmpty() ? "" : Long.toHexString(Keys.hash(Json.compact(used)));
  }

  /** The first batch with these bytes, or else this one. */
  private long originOf(Batch batch, String hash, String headers) {
    tx.dialect.lock(tx, Keys.hash(hash));
    long first =
        tx.number(
            "SELECT origin_id FROM batch WHERE hash = ? AND headers = ? ORDER BY hash, headers, id LIMIT 1",
            hash,
            headers);
    return first == 0 ? batch.id() : first;
  }

  /** The ids of the batches that have this one's bytes, with its own. */
  List<Long> withBytesOf(Batch batch) {
    return tx.numbers(
        "SELECT id FROM batch WHERE origin_id = ? AND origin_id <> id AND origin_id <> 0"
            + " UNION ALL SELECT id FROM batch WHERE id = ? AND origin_id = id",
        batch.originId(),
        batch.originId());
  }

  public Batch lease(Batch batch, String owner) {
    return change("owner = ?", batch.id(), owner);
  }

  public void release(Batch batch, String owner) {
    tx.update("UPDATE batch SET owner = NULL WHERE id = ? AND owner = ?", batch.id(), owner);
  }

  /** Reopens a batch whose file has grown, to go on from the given ordinal. */
  public Batch extend(Batch batch, String hash, long length, int nextOrdinal, String owner) {
    // Two files that began alike, if only with a header, must not answer for each other's rest.
    long origin = originOf(batch, hash, headersOf(batch.reading()));
    tx.update(
        "UPDATE slice SET origin_id = ? WHERE first_entry_id BETWEEN ? AND ?",
        origin,
        Ids.firstOf(batch.id()),
        Ids.lastOf(batch.id()));
    return change(
        "stage = 'READING', origin_id = ?, hash = ?, length = ?, next_ordinal = ?, owner = ?, problem = NULL,"
            + " first_path = coalesce(first_path, path), path = NULL, finished_at = 0",
        batch.id(),
        origin,
        hash,
        length,
        nextOrdinal,
        owner);
  }

  /** Moves the checkpoint, provided that the batch is still where and whose the node thinks. */
  public void advance(Batch batch, int from, int to, long lastEntryId, long expected) {
    int rows =
        tx.update(
            "UPDATE batch SET advanced_at = ?, next_ordinal = ?, expected = ?, last_entry_id = coalesce(nullif(?, 0), last_entry_id)"
                + " WHERE id = ? AND owner = ? AND next_ordinal = ? AND withdrawn_at = 0",
            tx.now(),
            to,
            expected,
            lastEntryId,
            batch.id(),
            batch.owner(),
            from);
    if (rows != 1) {
      throw new LeaseLostException(batch.name());
    }
  }

  /** Whether a batch has, or is about to have, its file at this place. */
  public boolean usesPath(String path) {
    return tx.number("SELECT count(*) FROM batch WHERE path = ?", path) > 0;
  }

  /** Ends the reading, and reserves the place that the file is to be moved to. */
  public Batch finish(Batch batch, String path, @Nullable String problem) {
    return tx.first(
            "UPDATE batch SET stage = ?, path = ?, problem = ?, finished_at = ?, owner = NULL"
                + " WHERE id = ? AND owner = ? RETURNING "
                + COLUMNS,
            Batches::map,
            (problem == null ? Stage.READ : Stage.REJECTED).name(),
            path,
            problem,
            tx.now(),
            batch.id(),
            batch.owner())
        .orElseThrow(() -> new LeaseLostException(batch.name()));
  }

  /** The files that were finished lately, newest first. */
  public List<Batch> finishedWithin(long millis, int limit) {
    return tx.list(
        SELECT
            + "WHERE stage IN ('READ', 'REJECTED') AND finished_at > ? AND kind = 'FILE'"
            + " AND rereads = 0 AND path IS NOT NULL ORDER BY finished_at DESC LIMIT ?",
        Batches::map,
        tx.now() - millis,
        limit);
  }

  /** The batches that are being read, or that a node is likely to take over in a moment. */
  public List<Long> advancing() {
    return tx.numbers(
        "SELECT id FROM batch WHERE stage = 'READING' AND (owner IS NOT NULL OR advanced_at > ?)",
        tx.now() - TAKE_OVER_MILLIS);
  }

  /** The batch's count and money by state. */
  public Tally tally(long id) {
    Tally tally = tx.ledger().tally(id);
    tx.each(
        "SELECT r.totals FROM entry_run r WHERE r.id BETWEEN ? AND ? AND "
            + Run.COMPLETED_AT
            + " > 0",
        row -> tally.move(State.OPEN, State.AGGREGATED, Totals.decode(row.getString(1))),
        Ids.firstOf(id),
        Ids.lastOf(id));
    return tally;
  }

  /** Reserves ids for new entries, and returns the first. */
  long allot(long id, int count) {
    long stored =
        tx.number("UPDATE batch SET stored = stored + ? WHERE id = ? RETURNING stored", count, id);
    return Ids.entryId(id, stored - count);
  }

  private Batch change(String assignments, long id, Object... values) {
    Object[] arguments = Arrays.copyOf(values, values.length + 1);
    arguments[values.length] = id;
    return tx.first(
            "UPDATE batch SET " + assignments + " WHERE id = ? RETURNING " + COLUMNS,
            Batches::map,
            arguments)
        .orElseThrow();
  }

  static Batch map(ResultSet row) throws SQLException {
    return new Batch(
        row.getLong(1),
        Kind.valueOf(row.getString(2)),
        row.getString(3),
        row.getString(4),
        Stage.valueOf(row.getString(5)),
        row.getLong(6),
        row.getLong(7),
        row.getString(8),
        row.getLong(9),
        Json.fields(row.getString(10)),
        row.getInt(11),
        row.getLong(12),
        row.getLong(13),
        row.getLong(14),
        row.getString(15),
        row.getLong(16),
        row.getLong(17),
        row.getLong(18),
        row.getString(19),
        row.getString(20),
        row.getString(21),
        row.getString(22));
  }
}
