package invoiceaggregator.operations;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.State;
import invoiceaggregator.store.Journeys;
import invoiceaggregator.store.Listings;
import invoiceaggregator.store.Tx;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Entries, batches, groups and deliveries, as every operation shows them. */
final class Documents {
  private Documents() {}

  static Map<Long, Group> groups(Tx tx, List<Long> ids) {
    return tx.groups().load(ids).stream()
        .collect(Collectors.toMap(group -> group.id, group -> group));
  }

  static Document entry(EntryRecord record, @Nullable Group group) {
    Entry entry = record.entry;
    Document start =
        new Document()
            .with("entryId", Ids.entry(record.id))
            .with("state", record.state())
            .with("reason", record.reason);
    return withFields(start, entry)
        .with("attributes", attributes(entry))
        .with("result", record.result == null ? null : Json.raw(record.result))
        .with(
            record.state() == State.OPEN ? "groupId" : "aggregateId",
            group == null ? null : group.aggregateId())
        .with(
            record.reversal ? "reverses" : "relatedId",
            record.relatedId == 0 ? null : Ids.entry(record.relatedId))
        .with("takenBack", record.takenBack ? true : null)
        .with("batchId", Ids.batch(Ids.batchOf(record.id)))
        .with("source", record.batchName.isEmpty() ? null : source(entry, record.batchName));
  }

  static Document withFields(Document document, Entry entry) {
    return document
        .with("scope", entry.scope())
        .with("companyId", entry.companyId())
        .with("invoiceId", entry.invoiceId())
        .with("amount", entry.amountText())
        .with("currency", entry.currency())
        .with("invoiceDate", entry.invoiceDate());
  }

  /** Null if it has none. */
  static @Nullable Map<String, String> attributes(Entry entry) {
    Map<String, String> attributes = entry.attributes().toMap();
    return attributes.isEmpty() ? null : attributes;
  }

  static Document source(Entry entry, String batch) {
    return new Document()
        .with("batch", batch)
        .with("part", entry.part())
        .with("line", entry.line());
  }

  /**
   * Its open and aggregated entries are shown together, since telling them apart reads them all.
   */
  static Document batch(Listings.Tallied tallied) {
    Batch batch = tallied.batch();
    Document counts = new Document().with("received", tallied.tally().received());
    Document money = new Document();
    for (State state : State.values()) {
      if (state != State.AGGREGATED) {
        String name = state.isCounted() ? "counted" : state.toString();
        counts.with(name, tallied.tally().of(state).count());
        money.with(name, tallied.tally().of(state).money());
      }
    }
    return new Document()
        .with("batchId", Ids.batch(batch.id()))
        .with("name", batch.name())
        .with("kind", batch.kind().name().toLowerCase(Locale.ROOT))
        .with("stage", batch.stage().name().toLowerCase(Locale.ROOT))
        .with("problem", batch.problem())
        .with("rereads", batch.rereads() == 0 ? null : Ids.batch(batch.rereads()))
        .at("receivedAt", batch.receivedAt())
        .at("finishedAt", batch.finishedAt())
        .at("withdrawnAt", batch.withdrawnAt())
        .with("sha256", batch.hash().isEmpty() ? null : batch.hash())
        .with("bytes", batch.length())
        .with("path", batch.path())
        .with("settings", batch.reading())
        .with("stored", batch.stored())
        .with("expected", batch.expected())
        .with("entries", counts)
        .with("money", money);
  }

  static Document group(Group group) {
    return new Document()
        .with(group.isSealed() ? "aggregateId" : "groupId", group.aggregateId())
        .with("companyId", group.companyId)
        .with("key", group.keyParts())
        .with("sequence", group.sequence)
        .with("entryCount", group.totals.count())
        .with("totals", group.totals.money())
        .at("openedAt", group.openedAt)
        .at("lastEntryAt", group.lastEntryAt)
        .at("completedAt", group.completedAt)
        .with("completedBy", group.completedBy);
  }

  static Document delivery(Journeys.Journey delivery) {
    return new Document()
        .with("sink", delivery.lane())
        .with("state", delivery.isDone() ? "delivered" : delivery.state())
        .with("attempts", delivery.attempts())
        .with("answer", delivery.answer())
        .at("nextTryAt", delivery.state().equals("pending") ? delivery.nextTryAt() : 0)
        .at("deliveredAt", delivery.doneAt());
  }
}
