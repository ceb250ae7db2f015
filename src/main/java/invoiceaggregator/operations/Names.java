package invoiceaggregator.operations;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.model.Times;
import invoiceaggregator.store.Listings;
import invoiceaggregator.store.Tx;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds what a user names. */
final class Names {
  private static final int MOST_LISTED = 10;

  private Names() {}

  /** The batch with this id, or those with this name, newest first. */
  static List<Long> batchIds(Tx tx, String name) {
    OptionalLong id = Ids.parseBatch(name);
    return id.isPresent() && tx.batches().byId(id.getAsLong()).isPresent()
        ? List.of(id.getAsLong())
        : new Listings(tx).named(name);
  }

  /** As {@link #batchIds}, with each batch read only when it is needed. */
  static Stream<Batch> batches(Tx tx, String name) {
    return batchIds(tx, name).stream().flatMap(id -> tx.batches().byId(id).stream());
  }

  /**
   * The one batch that a repair can mean. It never guesses between several that it would change.
   */
  static Batch batch(Tx tx, String name, Predicate<Batch> wouldChange) {
    List<Batch> meant = batches(tx, name).filter(wouldChange).limit(MOST_LISTED).toList();
    if (meant.size() > 1) {
      throw new RefusedException(
          meant.stream()
              .map(
                  batch ->
                      Ids.batch(batch.id()) + " (received " + Times.text(batch.receivedAt()) + ")")
              .collect(
                  Collectors.joining(
                      ", ", "Several batches are named " + name + ". Give one's id: ", "")));
    }
    return meant.isEmpty()
        ? batches(tx, name).findFirst().orElseThrow(() -> RefusedException.missing("batch", name))
        : meant.get(0);
  }

  static long entryId(String id) {
    return Ids.parseEntry(id)
        .orElseThrow(
            () ->
                new SettingException(
                    "'" + id + "' is not an entry's id, such as E12-345; `search` shows them"));
  }

  /** The group or aggregate with this id. */
  static Group group(Tx tx, String id) {
    return Ids.parseAggregate(id).stream()
        .boxed()
        .flatMap(group -> tx.groups().byId(group).stream())
        .filter(group -> group.aggregateId().equalsIgnoreCase(id))
        .findFirst()
        .orElseThrow(() -> RefusedException.missing("aggregate", id));
  }

  /** This sink, or if it is null every sink that the store knows. */
  static List<String> sinks(Tx tx, @Nullable String sink) {
    List<String> known = tx.deliveries().sinks();
    if (sink != null && !known.contains(sink)) {
      throw RefusedException.missing("sink", sink);
    }
    return sink == null ? known : List.of(sink);
  }
}
