package invoiceaggregator.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.model.Group;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.Times;
import invoiceaggregator.store.Groups;
import invoiceaggregator.store.Tx;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Renders an aggregate, to the same bytes every time. */
final class AggregateDocument implements Groups.Documents {
  private final Group aggregate;
  private final OutputStream out;
  private long written;

  private AggregateDocument(Group aggregate, OutputStream out) {
    this.aggregate = aggregate;
    this.out = out;
  }

  /** The document's fields, other than the entries. */
  static Map<String, @Nullable Object> head(Group aggregate, Map<String, String> key) {
    Map<String, @Nullable Object> head = new LinkedHashMap<>();
    head.put("aggregateId", aggregate.aggregateId());
    head.put("companyId", aggregate.companyId);
    head.put("scope", key.get("scope"));
    head.put("key", key);
    head.put("sequence", aggregate.sequence);
    head.put("completedBy", aggregate.completedBy);
    head.put("openedAt", Times.text(aggregate.openedAt));
    head.put("completedAt", Times.text(aggregate.completedAt));
    head.put("entryCount", aggregate.totals.count());
    head.put("totals", aggregate.totals.money());
    return head;
  }

  static void write(Tx tx, Group aggregate, Map<String, @Nullable Object> head, OutputStream out)
      throws IOException {
    String fields = Json.compact(head);
    out.write((fields.substring(0, fields.length() - 1) + ",\"entries\":[\n").getBytes(UTF_8));
    AggregateDocument entries = new AggregateDocument(aggregate, out);
    tx.groups().documents(aggregate.id, entries);
    if (entries.written != aggregate.totals.count()) {
      throw new IOException(
          "Aggregate %s should have %d entries, but the store has %d; run `reconcile`"
              .formatted(aggregate.aggregateId(), aggregate.totals.count(), entries.written));
    }
    out.write("\n]}\n".getBytes(UTF_8));
  }

  @Override
  public void accept(String companyId, int count, byte[] documents) throws IOException {
    if (written > 0) {
      out.write(',');
      out.write('\n');
    }
    written += count;
    if (aggregate.companyId != null) {
      out.write(documents);
      return;
    }
    // The aggregate gathers several companies, so each entry names its own.
    String opening = "{\"companyId\":" + Json.compact(companyId) + ",";
    out.write(
        (opening + new String(documents, UTF_8).substring(1).replace("\n{", "\n" + opening))
            .getBytes(UTF_8));
  }
}
