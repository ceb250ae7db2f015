package invoiceaggregator.store;

import com.fasterxml.jackson.core.JsonParser;
import invoiceaggregator.model.EntryDocument;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.Standing;
import invoiceaggregator.model.State;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import net.jpountz.lz4.LZ4CompressorWithLength;
import net.jpountz.lz4.LZ4DecompressorWithLength;
import net.jpountz.lz4.LZ4Factory;

/**
 * Reads a row of entry_run. Its documents are separated by a comma and a line feed, so that an
 * aggregate is a plain copy of them. Each line of its notes is an ordinal, then optionally a space
 * and the related entry's id, then optionally a space and a JSON object of rarer facts.
 */
final class Run {
  static final String COUNTED = "counted";

  /** To be followed by a condition on r. The subqueries leave the choice of index to that. */
  static final String SELECT =
      "SELECT r.id, r.state, r.standing, r.taken_back, r.group_id, r.company_id, r.scope, r.reason,"
          + " r.notes, r.documents,"
          + " (SELECT b.origin_id FROM batch b WHERE b.id = (r.id >> 32)),"
          + " (SELECT g.completed_by FROM entry_group g WHERE g.id = r.group_id) FROM entry_run r ";

  /** When the group of the run r was sealed: zero while it is open, NULL if there is none. */
  static final String COMPLETED_AT =
      "(SELECT g.completed_at FROM entry_group g WHERE g.id = r.group_id)";

  private Run() {}

  /** Loaded on first use, so that a command that reads no entry does not unpack its library. */
  private static final class Lz4 {
    static final LZ4Factory FACTORY = LZ4Factory.fastestInstance();
    static final LZ4CompressorWithLength PACKER =
        new LZ4CompressorWithLength(FACTORY.fastCompressor());
    static final LZ4DecompressorWithLength UNPACKER =
        new LZ4DecompressorWithLength(FACTORY.safeDecompressor());
  }

  static byte[] pack(byte[] documents, int length) {
    return Lz4.PACKER.compress(documents, 0, length);
  }

  static byte[] unpack(byte[] stored) {
    return Lz4.UNPACKER.decompress(stored);
  }

  /** Decodes the entries whose ids are wanted. */
  static void read(ResultSet row, LongPredicate wanted, Consumer<EntryRecord> consumer)
      throws SQLException {
    long id = row.getLong(1);
    String stored = row.getString(2);
    Standing standing = Standing.valueOf(row.getString(3));
    boolean takenBack = row.getInt(4) == 1;
    long groupId = row.getLong(5);
    String companyId = row.getString(6);
    String scope = row.getString(7);
    String reason = row.getString(8);
    String notes = row.getString(9);
    byte[] documents = unpack(row.getBytes(10));
    long originId = row.getLong(11);
    State state =
        !stored.equals(COUNTED)
            ? State.of(stored)
            : row.getString(12) == null ? State.OPEN : State.AGGREGATED;
    for (int note = 0, document = 0; note < notes.length(); id++) {
      int noteEnd = notes.indexOf('\n', note);
      int documentEnd = endOfLine(documents, document);
      if (wanted.test(id)) {
        String[] words = notes.substring(note, noteEnd).split(" ", 3);
        Map<String, String> facts = words.length > 2 ? Json.fields(words[2]) : Map.of();
        EntryRecord record;
        try (JsonParser in =
            Json.FACTORY.createParser(documents, document, documentEnd - document)) {
          record =
              EntryDocument.read(
                  in,
                  new EntryDocument.Context(
                      Integer.parseInt(words[0]),
                      scope,
                      companyId,
                      facts.get("corrects"),
                      reason,
                      originId));
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
        record.id = id;
        record.become(state, reason);
        record.standing = standing;
        record.takenBack = takenBack;
        record.groupId = groupId;
        record.relatedId = words.length > 1 ? Long.parseLong(words[1]) : 0;
        record.identity = facts.get("identity");
        record.rowKey = facts.get("row");
        consumer.accept(record);
      }
      note = noteEnd + 1;
      document = documentEnd + 1;
    }
  }

  private static int endOfLine(byte[] documents, int from) {
    int end = from;
    while (end < documents.length && documents[end] != '\n') {
      end++;
    }
    return end;
  }
}
