package invoiceaggregator.operations;

import com.fasterxml.jackson.core.JsonGenerator;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.Tally;
import invoiceaggregator.store.Audit;
import invoiceaggregator.store.Store;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The proof that the store agrees with itself, or where it does not. */
public final class Reconciliation implements Audit.Findings, Json.Writable {
  private static final int MOST_LISTED = 1000;

  /** What a batch's entries add up to. */
  public record Line(String batchId, String name, Tally tally) {}

  /** The subject is an id that {@code trace} takes, or "store". */
  public record Difference(String subject, String what) {}

  private final List<Line> batches = new ArrayList<>();
  private final List<Difference> differences = new ArrayList<>();
  private final Tally tally = new Tally();
  private long differenceCount;

  private Reconciliation() {}

  /** Checks the batches with this id or name, or if it is null the whole store. */
  public static Reconciliation of(Store store, @Nullable String batch) {
    return store.snapshot(
        tx -> {
          Reconciliation result = new Reconciliation();
          Audit audit = new Audit(tx, result);
          if (batch == null) {
            audit.all();
            return result;
          }
          Names.batches(tx, batch).forEach(audit::batch);
          if (result.batches.isEmpty()) {
            throw RefusedException.missing("batch", batch);
          }
          return result;
        });
  }

  @Override
  public void batch(Batch batch, Tally recomputed) {
    batches.add(new Line(Ids.batch(batch.id()), batch.name(), recomputed));
    tally.add(recomputed);
  }

  @Override
  public void difference(String subject, String what) {
    if (differenceCount++ < MOST_LISTED) {
      differences.add(new Difference(subject, what));
    }
  }

  public List<Line> batches() {
    return batches;
  }

  /** The first thousand. */
  public List<Difference> differences() {
    return differences;
  }

  public long differenceCount() {
    return differenceCount;
  }

  public Tally tally() {
    return tally;
  }

  @Override
  public void write(JsonGenerator out) throws IOException {
    new Document()
        .with("ok", differenceCount == 0)
        .with("differenceCount", differenceCount)
        .with(
            "differences",
            differences.stream()
                .map(
                    found -> new Document().with("subject", found.subject).with("what", found.what))
                .toList())
        .with("entries", tally.counts())
        .with("money", tally.money())
        .with(
            "batches",
            batches.stream()
                .map(
                    line ->
                        new Document()
                            .with("batchId", line.batchId)
                            .with("name", line.name)
                            .with("entries", line.tally.counts())
                            .with("money", line.tally.money()))
                .toList())
        .write(out);
  }
}
