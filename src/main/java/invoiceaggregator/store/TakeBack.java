package invoiceaggregator.store;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.State;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;

/** Undoes entries. An aggregate never changes, so an entry in one gets a reversal in the next. */
public final class TakeBack {
  private final Tx tx;

  public TakeBack(Tx tx) {
    this.tx = tx;
  }

  /**
   * Takes back counted entries and skips held, waiting and rejected ones. Their companies are
   * locked, and the caller has set the standing that they are to have. None is reversed twice.
   *
   * @return the reversals
   */
  public List<EntryRecord> apply(List<EntryRecord> records, String reason) {
    Map<Long, Group> stored = new HashMap<>();
    tx.groups()
        .load(records.stream().map(record -> record.groupId).distinct().toList())
        .forEach(group -> stored.put(group.id, group));
    OpenGroups groups = new OpenGroups(tx);
    stored.values().forEach(group -> groups.expect(groups.slot(group.key)));
    List<EntryRecord> aggregated = new ArrayList<>();
    for (EntryRecord record : records) {
      State state = record.state();
      if (!record.isLive()) {
        continue;
      }
      record.takenBack = true;
      if (state.isCounted()
          && !groups.remove(Objects.requireNonNull(stored.get(record.groupId)), record)) {
        record.become(State.AGGREGATED, reason);
        aggregated.add(record);
      } else {
        record.groupId = 0;
        record.become(State.SKIPPED, reason);
      }
    }
    tx.calls().remove(records.stream().map(record -> record.id).toList());
    tx.entries().update(records);
    List<EntryRecord> reversals = new ArrayList<>();
    if (!aggregated.isEmpty()) {
      Batch batch =
          tx.batches()
              .endless(Batch.Kind.REPAIR, "reversals", "repair-" + UUID.randomUUID(), Map.of());
      for (EntryRecord record : aggregated) {
        EntryRecord reversal = reversalOf(record, batch);
        reversal.reason = reason;
        groups.add(groups.slot(Objects.requireNonNull(stored.get(record.groupId)).key), reversal);
        reversals.add(reversal);
      }
      tx.entries().insert(batch, reversals);
    }
    groups.flush(0);
    return reversals;
  }

  private static EntryRecord reversalOf(EntryRecord record, Batch batch) {

    EntryRecord reversal =
        new EntryRecord(record.entry.negated(), record.batchName, batch.originId());
    reversal.reversal = true;
    reversal.result = record.result;
    reversal.related = record;
    return reversal;
  }
}
