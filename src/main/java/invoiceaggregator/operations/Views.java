package invoiceaggregator.operations;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.CompletionRules;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.model.State;
import invoiceaggregator.store.Cursor;
import invoiceaggregator.store.EntrySearch;
import invoiceaggregator.store.Journeys;
import invoiceaggregator.store.Listings;
import invoiceaggregator.store.Page;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.StoredTimes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the console's pages show, beyond search and trace. */
public final class Views {
  private static final int BARS = 30;
  private static final int MOST_FILES = 5;
  private static final int MOST_CANDIDATES = 5;
  private static final Duration REJECTED_LATELY = Duration.ofDays(7);
  private static final Map<String, List<String>> DELIVERY_STATES =
      Map.of(
          "blocked",
          List.of("blocked"),
          "pending",
          List.of("pending", "running", "behind"),
          "delivered",
          List.of("done"));

  private final Store store;
  private final CompletionRules rules;

  public Views(Store store, CompletionRules rules) {
    this.store = store;
    this.rules = rules;
  }

  /** The status, the batches being read, and intake and deliveries over the last {@code span}. */
  public Document overview(Duration span) {
    Status status = Status.of(store);
    return store.read(
        tx -> {
          Listings listings = new Listings(tx);
          List<String> sinks = List.copyOf(status.deliveries().keySet());
          long width = span.toMillis() / BARS;
          long end = (tx.now() / width + 1) * width;
          List<Document> activity = new ArrayList<>();
          for (long from = end - BARS * width; from < end; from += width) {
            activity.add(
                new Document()
                    .at("from", from)
                    .with("entries", new StoredTimes(tx).countBetween(from, from + width))
                    .with(
                        "deliveries",
                        new Journeys(tx).deliveredBetween(sinks, from, from + width)));
          }
          return new Document()
              .with("status", status.document())
              .with(
                  "rejectedBatches", listings.rejectedSince(tx.now() - REJECTED_LATELY.toMillis()))
              .with(
                  "reading",
                  listings
                      .batches(Batch.Stage.READING, null, MOST_FILES)
                      .map(Documents::batch)
                      .items())
              .with("activity", activity);
        });
  }

  public Page<Document> openGroups(@Nullable String company, @Nullable Cursor after, int limit) {
    return store.read(
        tx ->
            new Listings(tx)
                .openGroups(
                    company == null ? null : new EntrySearch(tx).companies(company), after, limit)
                .map(
                    group -> {
                      CompletionRules.Due due = rules.due(group);
                      Document document = Documents.group(group);
                      return due == null
                          ? document
                          : document
                              .at("dueAt", due.at())
                              .with("dueBy", due.by())
                              .with("secondsLeft", Math.max(0, due.at() - tx.now()) / 1000);
                    }));
  }

  /**
   * Entries, each with the earlier one that it refers to and, if held, those that it may correct.
   */
  public Page<Document> conflicts(Search search, @Nullable Cursor after, int limit) {
    return store.snapshot(
        tx -> {
          Page<Search.Hit> page = Search.page(tx, search.filter(tx), after, limit);
          Map<Long, EntryRecord> related =
              tx.entries().load(page.map(hit -> hit.record().relatedId).items()).stream()
                  .collect(Collectors.toMap(record -> record.id, record -> record));
          List<EntryRecord> shown = new ArrayList<>(related.values());
          List<EntryRecord> held =
              page.map(Search.Hit::record).items().stream()
                  .filter(record -> record.state() == State.HELD)
                  .toList();
          Corrections corrections = new Corrections(tx, held, shown);
          Map<Long, List<EntryRecord>> candidates = new HashMap<>();
          for (EntryRecord record : held) {
            List<EntryRecord> found = corrections.candidates(record);
            candidates.put(record.id, found);
            found.stream().limit(MOST_CANDIDATES).forEach(shown::add);
          }
          Map<Long, Group> groups =
              Documents.groups(tx, shown.stream().map(record -> record.groupId).toList());
          Function<EntryRecord, Document> show =
              record -> Documents.entry(record, groups.get(record.groupId));
          return page.map(
              hit -> {
                EntryRecord earlier = related.get(hit.record().relatedId);
                List<EntryRecord> found = candidates.getOrDefault(hit.record().id, List.of());
                return hit.document()
                    .with("related", earlier == null ? null : show.apply(earlier))
                    .with("mayCorrect", found.stream().limit(MOST_CANDIDATES).map(show).toList())
                    .with("mayCorrectCount", found.size());
              });
        });
  }

  public Page<Document> batches(boolean onlyRejected, @Nullable Cursor after, int limit) {
    return store.snapshot(
        tx ->
            new Listings(tx)
                .batches(onlyRejected ? Batch.Stage.REJECTED : null, after, limit)
                .map(Documents::batch));
  }

  public Page<Document> deliveries(
      String state, @Nullable String sink, @Nullable Cursor after, int limit) {
    List<String> states = DELIVERY_STATES.get(state);
    if (states == null) {
      throw new SettingException(
          "A delivery is blocked, pending or delivered, not '" + state + "'");
    }
    return store.snapshot(
        tx -> {
          Page<Journeys.Journey> page =
              new Journeys(tx).deliveries(Names.sinks(tx, sink), states, after, limit);
          Map<Long, Group> aggregates =
              Documents.groups(tx, page.map(Journeys.Journey::id).items());
          return page.map(
              delivery ->
                  Documents.delivery(delivery)
                      .with(
                          "aggregate",
                          Documents.group(Objects.requireNonNull(aggregates.get(delivery.id())))));
        });
  }
}
