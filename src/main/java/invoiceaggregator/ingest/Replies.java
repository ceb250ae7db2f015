package invoiceaggregator.ingest;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.State;
import invoiceaggregator.model.Tally;
import invoiceaggregator.store.Requests.Reply;
import invoiceaggregator.store.Tx;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Tells the sender of a request what became of its batch. */
final class Replies {
  private static final int MOST_PROBLEMS = 100;

  private Replies() {}

  static Reply to(Tx tx, Batch batch) {
    Tally tally = tx.batches().tally(batch.id());
    List<Map<String, @Nullable Object>> problems = new ArrayList<>();
    tx.entries()
        .each(
            State.REJECTED,
            Ids.firstOf(batch.id()),
            Ids.lastOf(batch.id()),
            rejected -> {
              if (problems.size() < MOST_PROBLEMS) {
                problems.add(problem(rejected));
              }
            });
    Map<String, @Nullable Object> json = new LinkedHashMap<>();
    json.put("error", batch.problem());
    json.put("batchId", Ids.batch(batch.id()));
    json.put("entries", tally.counts());
    json.put("money", tally.money());
    json.put("problems", problems);
    return new Reply(batch.problem() == null ? 200 : 400, Json.compact(json));
  }

  private static Map<String, @Nullable Object> problem(EntryRecord rejected) {
    Map<String, @Nullable Object> problem = new LinkedHashMap<>();
    problem.put("entryId", Ids.entry(rejected.id));
    problem.put("part", rejected.entry.part());
    problem.put("line", rejected.entry.line());
    problem.put("reason", rejected.reason);
    problem.put("amount", rejected.entry.amountText());
    return problem;
  }
}
