package invoiceaggregator.store;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.Tally;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The lists of batches and open groups that operators read. */
public final class Listings {
  /** A batch with its running tally, in which every counted entry stands as open. */
  public record Tallied(Batch batch, Tally tally) {}

  private final Tx tx;

  public Listings(Tx tx) {
    this.tx = tx;
  }

  /**
   * The ids of the batches with this name, newest first. Requests may share one by the thousand.
   */
  public List<Long> named(String name) {
    return tx.numbers("SELECT id FROM batch WHERE name = ? ORDER BY name DESC, id DESC", name);
  }

  /** The newest of the other batches with these bytes. */
  public List<Batch> sameBytes(Batch batch, int limit) {
    return batch.hash().isEmpty()
        ? List.of()
        : tx.list(
            Batches.SELECT + "WHERE hash = ? AND id <> ? ORDER BY hash DESC, id DESC LIMIT ?",
            Batches::map,
            batch.hash(),
            batch.id(),
            limit);
  }

  /** Newest first. */
  public Page<Tallied> batches(Batch.@Nullable Stage stage, @Nullable Cursor after, int limit) {
    long before = after == null ? Long.MAX_VALUE : after.id();
    List<Batch> found =
        stage == null
            ? tx.list(
                Batches.SELECT + "WHERE id < ? ORDER BY id DESC LIMIT ?",
                Batches::map,
                before,
                limit + 1)
            : tx.list(
                Batches.SELECT + "WHERE stage = ? AND id < ? ORDER BY id DESC LIMIT ?",
                Batches::map,
                stage.name(),
                before,
                limit + 1);
    Map<Long, Tally> tallies = tallies(found);
    return Page.of(found, limit, batch -> new Cursor(0, 0, batch.id()))
        .map(batch -> new Tallied(batch, Objects.requireNonNull(tallies.get(batch.id()))));
  }

  public Tallied tallied(Batch batch) {
    return new Tallied(batch, tx.ledger().tally(batch.id()));
  }

  private Map<Long, Tally> tallies(List<Batch> batches) {
    Map<Long, Tally> tallies = new HashMap<>();
    tx.each(
        "SELECT id, tally FROM batch WHERE id {in}",
        row -> tallies.put(row.getLong(1), Tally.decode(row.getString(2))),
        (Object) batches.stream().mapToLong(Batch::id).toArray());
    return tallies;
  }

  /** The batches that {@code reprocess} has made of this one, and of those in turn. */
  public List<Batch> rereadings(Batch batch) {
    Set<Long> family = new HashSet<>(Set.of(batch.id()));
    List<Batch> found = new ArrayList<>();
    for (Batch later :
        tx.list(
            Batches.SELECT + "WHERE name = ? AND id > ? AND rereads <> 0 ORDER BY name, id",
            Batches::map,
            batch.name(),
            batch.id())) {
      if (family.contains(later.rereads())) {
        family.add(later.id());
        found.add(later);
      }
    }
    return found;
  }

  /**
   * How many batches were rejected whole since then, and not withdrawn or followed by another of
   * their name.
   */
  public long rejectedSince(long since) {
    return tx.number(
        "SELECT count(*) FROM batch b WHERE b.stage = 'REJECTED' AND b.finished_at > ? AND b.withdrawn_at = 0"
            + " AND NOT EXISTS (SELECT 1 FROM batch x WHERE x.name = b.name AND x.id > b.id {each})",
        since);
  }

  /** Oldest first, which is roughly the order that they fall due in. */
  public Page<Group> openGroups(@Nullable List<Long> companies, @Nullable Cursor after, int limit) {
    Cursor from = after == null ? new Cursor(0, 0, 0) : after;
    String onward = " AND (g.opened_at, g.id) > (?, ?) ORDER BY g.opened_at, g.id LIMIT ?";
    List<Group> found =
        companies == null
            ? tx.list(
                Groups.SELECT + "WHERE g.completed_by IS NULL" + onward,
                Groups::map,
                from.time(),
                from.group(),
                limit + 1)
            : tx.list(
                Groups.COLUMNS
                    + "FROM (SELECT DISTINCT r.group_id FROM entry_run r WHERE r.company {in}) x"
                    + " CROSS JOIN entry_group g WHERE g.id = x.group_id AND g.completed_at + 0 = 0"
                    + onward,
                Groups::map,
                Tx.longs(companies),
                from.time(),
                from.group(),
                limit + 1);
    return Page.of(found, limit, group -> new Cursor(group.openedAt, group.id, 0));
  }
}
