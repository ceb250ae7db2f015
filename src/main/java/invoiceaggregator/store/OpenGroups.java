package invoiceaggregator.store;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.State;
import invoiceaggregator.model.Totals;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The aggregation repository's JDBC side: the groups that one transaction changes. Each is locked
 * as it is read, so a seal comes wholly before or after.
 */
public final class OpenGroups {
  private final Tx tx;
  private final int size;
  private final Map<String, Optional<Group>> latest = new HashMap<>();
  private final Set<Group> changed = new LinkedHashSet<>();
  private final Map<Group, @Nullable Group> opened = new HashMap<>();

  public OpenGroups(Tx tx) {
    this.tx = tx;
    this.size = tx.controls().groupSize();
  }

  /** Reads the latest groups of these keys at once; any other key is read when it is needed. */
  public void load(Collection<String> keys) {
    String[] missing =
        keys.stream()
            .filter(key -> latest.putIfAbsent(key, Optional.empty()) == null)
            .sorted()
            .toArray(String[]::new);
    if (missing.length > 0) {
      tx.each(
          Groups.COLUMNS
              + "FROM {list} CROSS JOIN entry_group g WHERE g.id = (SELECT x.id FROM entry_group x"
              + " WHERE x.group_key = k.value ORDER BY x.group_key DESC, x.sequence DESC LIMIT 1) {lock}",
          row -> {
            Group group = Groups.map(row);
            latest.put(group.key, Optional.of(group));
          },
          (Object) missing);
    }
  }

  /** Counts the entry into its key's open group, or into a new one. */
  public void add(String key, EntryRecord record) {
    Group group = latestOf(key);
    if (group == null || group.isSealed() || isFull(group)) {
      group = open(key, group, record);
    } else if (!record.entry.companyId().equals(group.companyId)) {
      group.companyId = null;
    }
    group.totals.add(record.entry);
    changed.add(group);
    record.joining = group;
    record.become(State.OPEN, record.reason);
  }

  /** Takes a counted entry out of its group, unless that has been sealed. */
  boolean remove(Group stored, EntryRecord record) {
    Group group = latestOf(stored.key);
    if (group == null || group.id != stored.id || group.isSealed()) {
      return false;
    }
    group.totals.add(record.entry.currency(), -1, record.entry.money().negate());
    changed.add(group);
    return true;
  }

  private @Nullable Group latestOf(String key) {
    Optional<Group> group = latest.get(key);
    if (group == null) {
      load(List.of(key));
      return latestOf(key);
    }
    return group.orElse(null);
  }

  private boolean isFull(Group group) {
    return size > 0 && group.totals.count() >= size;
  }

  private Group open(String key, @Nullable Group previous, EntryRecord first) {
    Group group =
        new Group(
            key,
            previous == null ? 1 : previous.sequence + 1,
            ThreadLocalRandom.current().nextLong(),
            new Totals());
    group.companyId = first.entry.companyId();
    if (previous != null && !previous.isSealed()) {
      changed.add(previous);
    }
    opened.put(group, previous);
    latest.put(key, Optional.of(group));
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
    List<Group> inserts = new ArrayList<>();
    List<Group> updates = new ArrayList<>();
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
        inserts.add(group);
      } else {
        (group.totals.count() == 0 ? emptied : updates).add(group);
      }
      if (isFull(group)) {
        full.add(group);
      }
    }
    tx.batch("DELETE FROM entry_group WHERE id = ?", emptied, g -> new Object[] {g.id});
    tx.batch(
        "UPDATE entry_group SET totals = ?, last_entry_at = ?, fed_by = ?, company_id = ? WHERE id = ?",
        updates,
        g -> new @Nullable Object[] {g.totals.encode(), now, g.fedBy, g.companyId, g.id});
    tx.batch(
        "INSERT INTO entry_group (id, group_key, sequence, nonce, previous_id, company, company_id,"
            + " totals, opened_at, last_entry_at, fed_by) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        inserts,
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
              now,
              now,
              g.fedBy
            });
    tx.ledger().count(Ledger.OPEN_GROUPS, inserts.size() - emptied.size());
    new Sealing(tx).seal(full, "size");
  }
}
