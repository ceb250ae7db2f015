package invoiceaggregator.store;

import invoiceaggregator.model.Group;
import invoiceaggregator.model.Totals;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Reads groups and aggregates. */
public final class Groups {
  private static final long DAY = 86_400_000;
  static final String COLUMNS =
      "SELECT g.id, g.group_key, g.sequence, g.nonce, g.previous_id, g.company_id, g.totals,"
          + " g.opened_at, g.last_entry_at, g.fed_by, g.completed_at, g.completed_by ";
  static final String SELECT = COLUMNS + "FROM entry_group g ";

  /** Receives an aggregate's entries, a run at a time. */
  public interface Documents {
    /** The documents are JSON objects, separated by a comma and a line feed. */
    void accept(String companyId, int count, byte[] documents) throws IOException;
  }

  private final Tx tx;

  Groups(Tx tx) {
    this.tx = tx;
  }

  public Optional<Group> byId(long id) {
    return load(List.of(id)).stream().findFirst();
  }

  public List<Group> load(Collection<Long> ids) {
    return tx.list(SELECT + "WHERE g.id {in}", Groups::map, (Object) Tx.longs(ids));
  }

  /** Streams a group's entries in the one order that every delivery has. */
  public void documents(long id, Documents receiver) {
    tx.each(
        "SELECT company_id, entry_count, documents FROM entry_run WHERE group_id = ? ORDER BY group_id, id",
        row -> {
          try {
            receiver.accept(row.getString(1), row.getInt(2), Run.unpack(row.getBytes(3)));
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        id);
  }

  /** Streams the aggregates that were sealed on a day in UTC, in that order. */
  public void sealedOn(LocalDate day, Consumer<Group> consumer) {
    tx.each(
        SELECT
            + "WHERE g.completed_by IS NOT NULL AND g.completed_at >= ? AND g.completed_at < ? ORDER BY g.completed_at, g.id",
        row -> consumer.accept(map(row)),
        day.toEpochDay() * DAY,
        (day.toEpochDay() + 1) * DAY);
  }

  static Group map(ResultSet row) throws SQLException {
    Group group =
        new Group(
            row.getString(2), row.getLong(3), row.getLong(4), Totals.decode(row.getString(7)));
    group.id = row.getLong(1);
    group.previousId = row.getLong(5);
    group.companyId = row.getString(6);
    group.openedAt = row.getLong(8);
    group.lastEntryAt = row.getLong(9);
    group.fedBy = row.getLong(10);
    group.completedAt = row.getLong(11);
    group.completedBy = row.getString(12);
    return group;
  }
}
