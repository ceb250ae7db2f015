package invoiceaggregator.testing;

import invoiceaggregator.app.Stores;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.Tx;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** The entries in a home's store, whether its service is up or not. */
public final class Stored {
  private Stored() {}

  /** Every entry, batch by batch, in the order of the rows. */
  public static List<EntryRecord> entries(Home home) {
    if (home.service() != null) {
      return home.service().store().read(Stored::all);
    }
    try (Store store = Stores.open(home.settings())) {
      return store.read(Stored::all);
    }
  }

  public static List<EntryRecord> entries(Home home, String batch) {
    return entries(home).stream().filter(entry -> entry.batchName.equals(batch)).toList();
  }

  /** The states of a batch's rows, such as {@code "open duplicate held"}. */
  public static String states(Home home, String batch) {
    return entries(home, batch).stream()
        .map(entry -> entry.state().toString())
        .collect(Collectors.joining(" "));
  }

  private static List<EntryRecord> all(Tx tx) {
    List<EntryRecord> entries = new ArrayList<>();
    for (long id = 1; ; id++) {
      Optional<Batch> batch = tx.batches().byId(id);
      if (batch.isEmpty()) {
        return entries;
      }
      long first = Ids.firstOf(id);
      tx
          .entries()
          .load(LongStream.range(first, first + batch.get().stored()).boxed().toList())
          .stream()
          .sorted(Comparator.comparingInt(entry -> entry.entry.source().ordinal()))
          .forEach(entries::add);
    }
  }

  /** What the store says of the attempts, which is also what is logged. */
  public static String answers(Home home) {
    return String.join(",", Sql.of(home).rows("SELECT detail FROM event WHERE kind = 'attempt'"));
  }
}
