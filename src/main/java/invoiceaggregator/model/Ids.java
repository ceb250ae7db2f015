package invoiceaggregator.model;

import java.util.OptionalLong;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The ids that users see. An entry's id is its batch's id and its position there, so a batch is a
 * range of entry ids. A group takes the id of its first entry.
 */
public final class Ids {
  private static final Pattern BATCH = Pattern.compile("[Bb](\\d{1,9})");
  private static final Pattern ENTRY = Pattern.compile("[Ee](\\d{1,9})-(\\d{1,10})");
  private static final Pattern AGGREGATE =
      Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
  private static final long POSITIONS = 0xFFFF_FFFFL;

  private Ids() {}

  public static long entryId(long batchId, long position) {
    return batchId << 32 | position;
  }

  public static long firstOf(long batchId) {
    return entryId(batchId, 0);
  }

  public static long lastOf(long batchId) {
    return entryId(batchId, POSITIONS);
  }

  public static long batchOf(long entryId) {
    return entryId >>> 32;
  }

  private static long positionOf(long entryId) {
    return entryId & POSITIONS;
  }

  public static String batch(long batchId) {
    return "B" + batchId;
  }

  public static String entry(long entryId) {
    return "E" + batchOf(entryId) + "-" + positionOf(entryId);
  }

  /** The random part keeps ids apart between stores, and after a restore from backup. */
  public static String aggregate(long groupId, long nonce) {
    return new UUID(nonce, groupId).toString();
  }

  public static OptionalLong parseBatch(String text) {
    Matcher id = BATCH.matcher(text);
    return id.matches() ? OptionalLong.of(Long.parseLong(id.group(1))) : OptionalLong.empty();
  }

  public static OptionalLong parseEntry(String text) {
    Matcher id = ENTRY.matcher(text);
    return id.matches() && Long.parseLong(id.group(2)) <= POSITIONS
        ? OptionalLong.of(entryId(Long.parseLong(id.group(1)), Long.parseLong(id.group(2))))
        : OptionalLong.empty();
  }

  /** The id of the group that an aggregate's id points to. */
  public static OptionalLong parseAggregate(String text) {
    return AGGREGATE.matcher(text).matches()
        ? OptionalLong.of(UUID.fromString(text).getLeastSignificantBits())
        : OptionalLong.empty();
  }
}
