package invoiceaggregator.benchmark;

import invoiceaggregator.app.Settings;
import invoiceaggregator.app.Stores;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Correlation;
import invoiceaggregator.model.DuplicateRules;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.OnConflict;
import invoiceaggregator.store.Batches.Content;
import invoiceaggregator.store.OpenGroups;
import invoiceaggregator.store.Recall;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.Tx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Map;

/**
 * Takes a home and files, and commits each file as a slice with no Camel. Prints the seconds spent
 * in those transactions: recalling, judging, grouping, writing and the durable commit. Reading the
 * files and making correlation keys are outside the clock.
 */
public final class StoreAlone {
  private StoreAlone() {}

  public static void main(String[] arguments) throws IOException {
    Settings settings = Settings.load(Path.of(arguments[0]), null, Map.of(), Map.of());
    Files.createDirectories(settings.data());
    double seconds = 0;
    try (Store store = Stores.open(settings)) {
      for (String file : List.of(arguments).subList(1, arguments.length)) {
        Batch batch = store.write(tx -> begin(tx, Path.of(file).getFileName().toString()));
        List<EntryRecord> entries = Limits.read(Path.of(file), batch.originId());
        Correlation correlation = new Correlation(List.of("companyId"));
        List<String> keys = entries.stream().map(correlation::key).toList();
        long began = System.nanoTime();
        store.change(tx -> commit(tx, batch, entries, keys));
        seconds += Bench.secondsSince(began);
      }
    }
    System.out.println(seconds);
  }

  private static Batch begin(Tx tx, String name) {
    Batch added = tx.batches().add(Batch.Kind.FILE, name, name, null, 0, tx.now());
    return tx.batches().begin(added, new Content(name, 0, Map.of()), "benchmark");
  }

  private static void commit(Tx tx, Batch batch, List<EntryRecord> entries, List<String> keys) {
    tx.companies().lock(entries);
    Recall recall = new Recall(tx, batch);
    DuplicateRules rules =
        new DuplicateRules(
            batch, OnConflict.HOLD, recall.history(entries, new BitSet(), 0), entries);
    OpenGroups groups = new OpenGroups(tx);
    List<OpenGroups.Slot> slots = keys.stream().map(groups::slot).toList();
    slots.forEach(groups::expect);
    for (int i = 0; i < entries.size(); i++) {
      rules.judge(entries.get(i));
      if (!entries.get(i).hasState()) {
        groups.add(slots.get(i), entries.get(i));
      }
    }
    recall.remember(entries);
    tx.slices().add(batch, 0, entries.size() + 1, entries);
    groups.flush(batch.id());
  }
}
