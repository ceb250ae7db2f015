package invoiceaggregator.completion;

import invoiceaggregator.model.Group;
import invoiceaggregator.store.Sealing;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.Tx;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Seals groups now, whether they are due or not. */
public final class Flush {
  private Flush() {}

  /**
   * Seals the groups that are open now, step by step, and returns how many there were.
   *
   * @param companyId null for every company
   * @param sealed gets each step's aggregates within its transaction
   */
  public static long all(
      Store store, @Nullable String companyId, BiConsumer<Tx, List<Group>> sealed) {
    long newest = store.read(tx -> new Sealing(tx).newestOpening());
    long count = 0;
    while (true) {
      int step =
          store.write(
              tx -> {
                List<Group> groups = new Sealing(tx).flush(companyId, newest);
                sealed.accept(tx, groups);
                return groups.size();
              });
      if (step == 0) {
        return count;
      }
      count += step;
    }
  }
}
