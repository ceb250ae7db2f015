package invoiceaggregator.store;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.State;
import invoiceaggregator.model.Totals;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The aggregation repository's JDBC side: the groups that one transaction changes. Each is locked
 * as it is read, so a seal comes wholly before or after.
 */
public final class OpenGroups {
  /** A correlation key's place here. A slice keeps it, and so looks each key up only once. */
  public static final class Slot {
    public final String key;
    private @Nullable Group latest;
    private boolean expected;
    private boolean latestChanged;

    private Slot(String key) {
      this.key = key;
    }
  }

  private final Tx tx;
  private final int size;
  private final Map<String, Slot> slots = new HashMap<>();
  private final List<Slot> unread = new ArrayList<>();
  private final List<Group> changed = new ArrayList<>();
  private final Map<Group, @Nullable Group> opened = new HashMap<>();

  public OpenGroups(Tx tx) {
    this.tx = tx;
    this.size = tx.controls().groupSize();
  }

  public Slot slot(String key) {
    return slots.computeIfAbsent(key, Slot::new);
  }

  /** Has the key's group read along with the others that are expected. True the first time. */
  public boolean expect(Slot slot) {
    if (slot.expected) {
      return false;
    }
    slot.expected = true;
    return unread.add(slot);
  }

  /** Reads the latest groups of the keys that are expected. Any other is read when it is needed. */
  public void load() {
    if (unread.isEmpty()) {
      return;
    }
    String[] keys = unread.stream().map(slot -> slot.key).toArray(String[]::new);
    if (tx.isShared()) {
      // Every node then locks them in the same order.
      Arrays.sort(keys);
    }
    unread.clear();
    tx.each(
        Groups.COLUMNS
            + "FROM {list} CROSS JOIN entry_group g WHERE g.id = (SELECT x.id FROM entry_group x"
            + " WHERE x.group_key = k.value ORDER BY x.group_key DESC, x.sequence DESC LIMIT 1) {lock}",
        row -> {
          Group group = Groups.map(row);
          slot(group.key).latest = group;
        },
        (Object) keys);
  }

  /** Counts the entry into its key's open group, or into a new one. */
  public void add(Slot slot, EntryRecord record) {
    Group group = latestOf(slot);
    if (group == null || group.isSealed() || isFull(group)) {
      group = open(slot, record);
    }
    // Taking the entry's own string makes the next comparison one of identity.
    String company = record.entry.companyId();
    group.companyId = company.equals(group.companyId) ? company : null;
    group.totals.add(record.entry);
    markChanged(slot, group);
    record.joining = group;
    record.become(State.OPEN, record.reason);
  }

  /** Takes a counted entry out of its group, unless that has been sealed. */
  boolean remove(Group stored, EntryRecord record) {
    Slot slot = slot(stored.key);
    Group group = latestOf(slot);
    if (group == null || group.id != stored.id || group.isSealed()) {
      return false;
    }
    group.totals.add(record.entry.currency(), -1, record.entry.money().negate());
    markChanged(slot, group);
    return true;
  }

  private @Nullable Group latestOf(Slot slot) {
    expect(slot);
    load();
    return slot.latest;
  }

  private void markChanged(Slot slot, Group latest) {
    if (!slot.latestChanged) {
      slot.latestChanged = changed.add(latest);
    }
  }

  private boolean isFull(Group group) {
    return size > 0 && group.totals.count() >= size;
  }

  private Group open(Slot slot, EntryRecord first) {
    Group previous = slot.latest;
    Group group =
        new Group(
            slot.key,
            previous == null ? 1 : previous.sequence + 1,
            ThreadLocalRandom.current().nextLong(),
            new Totals());
    group.companyId = first.entry.companyId();
    if (previous != null && !previous.isSealed()) {
      markChanged(slot, previous);
    }
    opened.put(group, previous);
    slot.latest = group;
    slot.latestChanged = false;
    return group;
  }

  /**
   * Writes the groups, once their entries are stored, and seals those that are full.
   *
   * @param fedBy the batch that is being read, or zero
   */
  public void flush(long fedBy) {
    long now = tx.refreshNow();
    Set<Long> advancing = changed.isEmpty() ? Set.of() : new HashSet<>(tx.batches().advancing());
    List<Group> kept = new ArrayList<>();
    List<Group> emptied = new ArrayList<>();
    List<Group> full = new ArrayList<>();
    for (Group group : changed) {
      group.lastEntryAt = now;
      // The timeout must go on waiting for a long batch when a short one comes in between.
      group.fedBy = advancing.contains(group.fedBy) ? group.fedBy : fedBy;
      if (opened.containsKey(group)) {
        Group previous = opened.get(group);
        group.previousId = previous == null ? 0 : previous.id;
        group.openedAt = now;
      }
      (group.totals.count() == 0 ? emptied : kept).add(group);
      if (isFull(group)) {
        full.add(group);
      }
    }
    // In the order of the table, which spares the database a search for each.
    kept.sort(Comparator.comparingLong(group -> group.id));
    tx.batch("DELETE FROM entry_group WHERE id = ?", emptied, g -> new Object[] {g.id});
    tx.batch(
        "INSERT INTO entry_group (id, group_key, sequence, nonce, previous_id, company, company_id,"
            + " totals, opened_at, last_entry_at, fed_by) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
            + " ON CONFLICT (id) DO UPDATE SET totals = excluded.totals, last_entry_at = excluded.last_entry_at,"
            + " fed_by = excluded.fed_by, company_id = excluded.company_id",
        kept,
        g ->
            new @Nullable Object[] {
              g.id,
              g.key,
              g.sequence,
              g.nonce,
              g.previousId,
              Keys.company(g.companyId),
              g.companyId,
              g.totals.encode(),
              g.openedAt,
              now,
              g.fedBy
            });
    tx.ledger().count(Ledger.OPEN_GROUPS, opened.size() - emptied.size());
    new Sealing(tx).seal(full, "size");
  }
}
