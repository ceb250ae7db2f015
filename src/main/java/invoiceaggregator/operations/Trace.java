package invoiceaggregator.operations;

import com.fasterxml.jackson.core.JsonGenerator;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.State;
import invoiceaggregator.model.Totals;
import invoiceaggregator.store.Journeys;
import invoiceaggregator.store.Listings;
import invoiceaggregator.store.PurgedEntries;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.Tx;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.StringJoiner;

/**
 * The history of an entry, a batch or an aggregate.
 *
 * @param title what it is and where it stands, in one line
 * @param facts the subject and what it belongs to
 */
public record Trace(String title, Document facts, List<Timeline.Step> steps)
    implements Json.Writable {
  /** A file name that several batches have means the newest. */
  public static Trace of(Store store, String id) {
    return store.snapshot(
        tx -> {
          OptionalLong entry = Ids.parseEntry(id);
          if (entry.isPresent()) {
            return of(
                tx,
                tx.entries()
                    .byId(entry.getAsLong())
                    .orElseThrow(() -> RefusedException.missing("entry", id)));
          }
          List<Batch> batches = Names.batches(tx, id).limit(Timeline.MOST_OF_A_KIND).toList();
          if (!batches.isEmpty()) {
            return of(tx, batches);
          }
          if (Ids.parseAggregate(id).isEmpty()) {
            throw RefusedException.missing("entry, batch or aggregate", id);
          }
          return of(tx, Names.group(tx, id));
        });
  }

  private static Trace of(Tx tx, EntryRecord record) {
    Batch batch = tx.batches().byId(Ids.batchOf(record.id)).orElseThrow();
    Group group = tx.groups().byId(record.groupId).orElse(null);
    Timeline timeline = new Timeline(tx);
    Document facts =
        new Document()
            .with("kind", "entry")
            .with("entry", Documents.entry(record, group))
            .with("batch", Documents.batch(new Listings(tx).tallied(batch)));
    timeline.batch(batch);
    timeline.entry(record, batch, group);
    if (group != null) {
      timeline.group(group);
      describe(tx, group, facts);
    }
    return new Trace(
        Ids.entry(record.id)
            + ": "
            + Timeline.words(record)
            + " is "
            + record.state()
            + (record.takenBack ? ", and was taken back" : "")
            + (new PurgedEntries(tx).hasLostDetails(record.id)
                ? ". Retention has removed its details"
                : ""),
        facts,
        timeline.steps());
  }

  private static Trace of(Tx tx, List<Batch> named) {
    Batch batch = named.get(0);
    Listings.Tallied tallied = new Listings(tx).tallied(batch);
    Timeline timeline = new Timeline(tx);
    timeline.batch(batch);
    timeline.end(batch);
    timeline.namesakes(named.subList(1, named.size()));
    StringJoiner states = new StringJoiner(", ").setEmptyValue("no entries");
    for (State state : State.values()) {
      Totals totals = tallied.tally().of(state);
      if (totals.count() > 0) {
        states.add(
            totals.count() + " " + (state.isCounted() ? "counted" : state) + " (" + totals + ")");
      }
    }
    return new Trace(
        Ids.batch(batch.id())
            + ": "
            + batch.name()
            + (batch.withdrawnAt() == 0 ? " has " : " is withdrawn, and has ")
            + states,
        new Document().with("kind", "batch").with("batch", Documents.batch(tallied)),
        timeline.steps());
  }

  private static Trace of(Tx tx, Group group) {
    Timeline timeline = new Timeline(tx);
    timeline.opening(group);
    timeline.group(group);
    return new Trace(
        "%s: %s %d of %s has %d entries (%s)"
            .formatted(
                group.aggregateId(),
                group.isSealed() ? "aggregate" : "open group",
                group.sequence,
                String.join(", ", group.keyParts().values()),
                group.totals.count(),
                group.totals),
        describe(tx, group, new Document().with("kind", group.isSealed() ? "aggregate" : "group")),
        timeline.steps());
  }

  private static Document describe(Tx tx, Group group, Document facts) {
    return facts
        .with(group.isSealed() ? "aggregate" : "group", Documents.group(group))
        .with(
            "deliveries",
            new Journeys(tx).deliveriesOf(group.id).stream().map(Documents::delivery).toList());
  }

  @Override
  public void write(JsonGenerator out) throws IOException {
    facts.with("title", title).with("timeline", steps).write(out);
  }
}
