package invoiceaggregator.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where entries came from, and how far it has been read.
 *
 * @param token what its source knows it by: a taken file's token, an Idempotency-Key, a table
 * @param originId the first batch with the same bytes, or its own id
 * @param rereads the batch that {@code reprocess} was asked for, or zero
 * @param reading the settings that it is read with
 * @param nextOrdinal the checkpoint: every entry before this ordinal is stored
 * @param stored how many entries are stored
 * @param expected how many entries the first pass found
 * @param lastEntryId the entry with the highest ordinal, which a file that grows may have torn
 * @param inbox the folder that it was taken from, as a URI
 * @param path its place in the archive or the rejected folder, as a URI
 * @param firstPath where the file itself went, if {@code path} is a later copy
 * @param problem why it was rejected
 */
public record Batch(
    long id,
    Kind kind,
    String name,
    String token,
    Stage stage,
    long originId,
    long rereads,
    String hash,
    long length,
    Map<String, String> reading,
    int nextOrdinal,
    long stored,
    long expected,
    long lastEntryId,
    @Nullable String owner,
    long receivedAt,
    long finishedAt,
    long withdrawnAt,
    @Nullable String inbox,
    @Nullable String path,
    @Nullable String firstPath,
    @Nullable String problem) {
  /** Starts the keys in a reading that hold the headers of its request. */
  public static final String HEADER_PREFIX = "header.";

  /** A repair's batch holds the reversals that it made. */
  public enum Kind {
    FILE,
    HTTP,
    TABLE,
    REPAIR
  }

  /** A batch is queued from {@code reprocess} until a running service picks it up. */
  public enum Stage {
    QUEUED,
    READING,
    READ,
    REJECTED
  }

  public boolean isFinished() {
    return stage == Stage.READ || stage == Stage.REJECTED;
  }
}
