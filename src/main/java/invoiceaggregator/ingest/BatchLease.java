package invoiceaggregator.ingest;

import invoiceaggregator.input.Reading;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Batch.Stage;
import invoiceaggregator.store.Batches.Content;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.Tx;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A taken file's batch, as this node found it: new, to be resumed, grown, or finished and only to
 * be archived.
 *
 * @param problem why it must be rejected unread, if so
 */
record BatchLease(Batch batch, @Nullable String problem) {

  /** Null if another node has the batch. */
  static @Nullable BatchLease take(
      Store store, String owner, TakenFile file, String inbox, Function<String, Reading> readings)
      throws IOException {
    Batch known = store.read(tx -> tx.batches().byToken(file.token())).orElse(null);
    if (known != null && known.owner() != null && !owner.equals(known.owner())) {
      return null;
    }
    // The bytes are hashed outside the transaction, which then checks that nothing has moved.
    long length = Files.size(file.path());
    boolean fresh = known == null || known.stage() == Stage.QUEUED;
    if (known != null && known.isFinished() && length <= known.length()) {
      return new BatchLease(known, null);
    }
    boolean intact =
        known == null || fresh || Digests.of(file.path(), known.length()).equals(known.hash());
    String hash =
        known == null || known.stage() != Stage.READING
            ? Digests.of(file.path(), length)
            : known.hash();
    Batch batch =
        store.write(
            tx -> {
              Batch now = tx.batches().lock(file.token()).orElse(null);
              if (!Objects.equals(now, known)) {
                return null;
              }
              if (now == null || fresh) {
                Batch added =
                    now != null
                        ? now
                        : tx.batches()
                            .add(
                                file.kind(),
                                file.name(),
                                file.token(),
                                inbox,
                                0,
                                file.takenAt(tx.now()));
                Map<String, String> reading = new TreeMap<>(readings.apply(file.name()).values());
                reading.putAll(tx.requests().readingOf(added));
                return tx.batches().begin(added, new Content(hash, length, reading), owner);
              }
              return now.isFinished()
                  ? tx.batches().extend(now, hash, length, lastOrdinal(tx, now), owner)
                  : tx.batches().lease(now, owner);
            });
    if (batch == null) {
      return null;
    }
    if (batch.withdrawnAt() != 0) {
      return new BatchLease(batch, file.name() + " was withdrawn before it was read to its end.");
    }
    return new BatchLease(
        batch,
        intact
            ? null
            : file.name() + " was changed after it was taken. Drop it into the inbox again.");
  }

  private static int lastOrdinal(Tx tx, Batch batch) {
    return tx.entries()
        .byId(batch.lastEntryId())
        .map(last -> last.entry.ordinal())
        .orElse(batch.nextOrdinal());
  }
}
