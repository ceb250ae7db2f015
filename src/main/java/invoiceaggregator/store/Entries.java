package invoiceaggregator.store;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.State;
import invoiceaggregator.model.Totals;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Stores, finds and changes entries, keeping their keys, links and the ledger in step. A caller
 * that writes has locked the companies, and flushes its {@link OpenGroups} afterwards.
 */
public final class Entries {
  private static final String RUNS_OF_IDS =
      "SELECT (SELECT max(x.id) FROM entry_run x WHERE x.id <= k.value) FROM {list}";

  private final Tx tx;

  Entries(Tx tx) {
    this.tx = tx;
  }

  public Optional<EntryRecord> byId(long id) {
    return load(List.of(id)).stream().findFirst();
  }

  /** The entries that exist among these, in order of id. */
  public List<EntryRecord> load(Collection<Long> ids) {
    List<EntryRecord> found = new ArrayList<>(ids.size());
    load(ids, found::add);
    return found;
  }

  void load(Collection<Long> ids, Consumer<EntryRecord> consumer) {
    if (!ids.isEmpty()) {
      Set<Long> wanted = new HashSet<>(ids);
      tx.each(
          Run.SELECT + "WHERE r.id IN (" + RUNS_OF_IDS + ") ORDER BY r.id",
          row -> Run.read(row, wanted::contains, consumer),
          (Object) wanted.stream().mapToLong(Long::longValue).sorted().toArray());
    }
  }

  /** As {@link #load}, with their companies locked so that they can be changed. */
  public List<EntryRecord> lock(Collection<Long> ids) {
    List<EntryRecord> found = load(ids);
    if (found.isEmpty() || !tx.isShared()) {
      return found;
    }
    tx.companies().lock(found);
    return load(ids);
  }

  /** Streams the entries in a state that is not a counted one, within a range of runs. */
  public void each(State state, long firstId, long lastId, Consumer<EntryRecord> consumer) {
    each(
        "WHERE r.state = ? AND r.state <> 'counted' AND r.id BETWEEN ? AND ? ORDER BY r.id",
        consumer,
        state.toString(),
        firstId,
        lastId);
  }

  /** Streams the entries of the runs r that meet a condition. */
  void each(String condition, Consumer<EntryRecord> consumer, @Nullable Object... arguments) {
    tx.each(Run.SELECT + condition, row -> Run.read(row, id -> true, consumer), arguments);
  }

  /** Stores new entries, and gives them and the groups that they open their ids. */
  void insert(Batch batch, List<EntryRecord> records) {
    insert(batch, records, tx.companies().unnumbered(records));
  }

  /** As above, where {@link Recall} has already found the companies with keys for rule 4. */
  void insert(Batch batch, List<EntryRecord> records, Set<Long> unnumbered) {
    if (records.isEmpty()) {
      return;
    }
    List<EntryRecord> ordered = inRuns(records);
    long id = tx.batches().allot(batch.id(), records.size());
    for (EntryRecord record : ordered) {
      record.id = id++;
    }
    settleReferences(ordered);
    new RunWriter(tx).write(ordered, () -> new KeyIndex(tx).add(records, unnumbered));
  }

  /**
   * Group by group, which makes the runs long. The groups are in the order of their ids, so that
   * aggregates that are delivered together are read from the same pages. The rest follow, and held
   * entries come last, so each has a higher id than the one that it was held for.
   */
  private static List<EntryRecord> inRuns(List<EntryRecord> records) {
    Map<Object, List<EntryRecord>> alike = new LinkedHashMap<>();
    List<EntryRecord> held = new ArrayList<>();
    for (EntryRecord record : records) {
      if (record.state() == State.HELD) {
        held.add(record);
        continue;
      }
      Object likeness =
          record.joining != null
              ? record.joining
              : record.state() == State.DUPLICATE ? record.entry.companyId() : "";
      alike.computeIfAbsent(likeness, unused -> new ArrayList<>()).add(record);
    }
    List<EntryRecord> ordered = new ArrayList<>(records.size());
    alike.entrySet().stream()
        .sorted(
            Comparator.comparingLong(
                run -> run.getKey() instanceof Group group ? group.id : Long.MAX_VALUE))
        .forEach(run -> ordered.addAll(run.getValue()));
    ordered.addAll(byCompany(held));
    return ordered;
  }

  /**
   * Each step of a release then changes few runs and groups. Corrections of one entry keep their
   * order, and with an identity of the user's own those may be of any company.
   */
  private static List<EntryRecord> byCompany(List<EntryRecord> held) {
    if (held.stream().anyMatch(record -> record.identity != null)) {
      return held;
    }
    Map<Long, List<EntryRecord>> companies = new LinkedHashMap<>();
    for (EntryRecord record : held) {
      companies.computeIfAbsent(Keys.company(record), unused -> new ArrayList<>()).add(record);
    }
    return companies.values().stream().flatMap(List::stream).toList();
  }

  /** Writes what has changed about entries that were loaded in this transaction. */
  public void update(Collection<EntryRecord> changed) {
    if (changed.isEmpty()) {
      return;
    }
    settleReferences(changed);
    Map<Long, EntryRecord> byId = new HashMap<>();
    changed.forEach(record -> byId.put(record.id, record));
    List<Long> runs =
        tx.numbers(RUNS_OF_IDS, (Object) Tx.longs(byId.keySet())).stream().distinct().toList();
    List<EntryRecord> entries = new ArrayList<>();
    List<EntryRecord> oldKeys = new ArrayList<>();
    List<EntryRecord> newKeys = new ArrayList<>();
    Map<List<Object>, Totals> leaving = new HashMap<>();
    each(
        "WHERE r.id {in} ORDER BY r.id",
        stored -> {
          EntryRecord now = byId.getOrDefault(stored.id, stored);
          entries.add(now);
          if (now.standing != stored.standing) {
            oldKeys.add(stored);
            newKeys.add(now);
          }
          if (now.state().isCounted() && stored.state().isCounted()) {
            // Whether it is open or aggregated is the group's affair, and the ledger nets it out.
            now.become(stored.state(), now.reason);
          }
          leaving
              .computeIfAbsent(
                  List.of(Ids.batchOf(stored.id), stored.state()), unused -> new Totals())
              .add(stored.entry);
        },
        (Object) Tx.longs(runs));
    leaving.forEach(
        (key, totals) -> tx.ledger().subtract((Long) key.get(0), (State) key.get(1), totals));
    if (!newKeys.isEmpty()) {
      Set<Long> unnumbered = tx.companies().unnumbered(newKeys);
      KeyIndex index = new KeyIndex(tx);
      index.remove(oldKeys);
      index.add(newKeys, unnumbered);
      tx.slices().update(newKeys);
    }
    tx.update("DELETE FROM entry_run WHERE id {in}", (Object) Tx.longs(runs));
    new RunWriter(tx).write(entries);
  }

  private void settleReferences(Collection<EntryRecord> records) {
    List<EntryRecord> linked = new ArrayList<>();
    for (EntryRecord record : records) {
      Group group = record.joining;
      if (group != null) {
        group.id = group.id == 0 ? record.id : group.id;
        record.groupId = group.id;
      }
      if (record.related != null) {
        record.relatedId = record.related.id;
        linked.add(record);
      }
    }
    tx.batch(
        "INSERT INTO entry_link VALUES (?, ?, ?) ON CONFLICT DO NOTHING",
        linked,
        record -> new Object[] {record.relatedId, record.id, record.answered ? 1 : 0});
  }
}
