package invoiceaggregator.model;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A group or, once sealed, an aggregate. It never carries its entries. */
public final class Group {
  /** The correlation key: a JSON object of its parts. */
  public final String key;

  public final long sequence;
  public final long nonce;
  public final Totals totals;

  /** Zero until it is stored. */
  public long id;

  /** The id of the key's previous aggregate, or zero. */
  public long previousId;

  /** Null if the key gathers several companies. */
  public @Nullable String companyId;

  public long openedAt;
  public long lastEntryAt;

  /** The batch that the idle timeout waits for, or zero. */
  public long fedBy;

  public long completedAt;
  public @Nullable String completedBy;

  public Group(String key, long sequence, long nonce, Totals totals) {
    this.key = key;
    this.sequence = sequence;
    this.nonce = nonce;
    this.totals = totals;
  }

  public boolean isSealed() {
    return completedBy != null;
  }

  public String aggregateId() {
    return Ids.aggregate(id, nonce);
  }

  public Map<String, String> keyParts() {
    return Json.fields(key);
  }
}
