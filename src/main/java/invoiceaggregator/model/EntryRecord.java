package invoiceaggregator.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An entry with what has become of it. It is changed within one transaction, then written. */
public final class EntryRecord {
  public final Entry entry;

  /** Whether it belongs to an invoice. */
  public final boolean numbered;

  public final String batchName;

  /** The first batch that had the same bytes. The duplicate rules see those as one batch. */
  public long originId;

  /** Zero until it is stored. */
  public long id;

  /** The earlier entry that this one repeats, conflicts with, replaces or reverses. */
  public @Nullable EntryRecord related;

  /** The id of that entry, once both are stored; else zero. */
  public long relatedId;

  /** Whether the related entry is used up by this one, for the rest of this batch. */
  public boolean answered;

  /** The group that it is joining in this transaction. */
  public @Nullable Group joining;

  /** Zero unless it is counted. */
  public long groupId;

  /** The value of {@code entry.id}, where that replaces the duplicate rules. */
  public @Nullable String identity;

  /** For a row of a staging table: a digest of its content, a colon and its key. */
  public @Nullable String rowKey;

  /** The service's answer, a JSON object. */
  public @Nullable String result;

  /** The store's hashes of the invoice and the company, once they have been needed; else zero. */
  public long invoiceHash;

  public long companyHash;

  /** Whether neither the store nor its slice has another row of its invoice, as with most rows. */
  public boolean alone;

  public boolean reversal;
  public boolean takenBack;
  public Standing standing = Standing.NONE;
  public @Nullable String reason;
  private @Nullable State state;
  private @Nullable Invoice invoice;

  public EntryRecord(Entry entry, String batchName, long originId) {
    this.entry = entry;
    this.numbered = InvoiceNumbers.isNumber(entry.invoiceId());
    this.batchName = batchName;
    this.originId = originId;
  }

  /**
   * Made on demand: few entries need it, and each object that a slice holds slows the collector.
   */
  public Invoice invoice() {
    if (invoice == null) {
      invoice = Invoice.of(entry.scope(), entry.companyId(), entry.invoiceId());
    }
    return invoice;
  }

  /** Whether both have the same {@code entry.id}, in the same scope. */
  public boolean hasIdentityOf(EntryRecord other) {
    return identity != null
        && identity.equals(other.identity)
        && invoice().scope().equals(other.invoice().scope());
  }

  public State state() {
    return Objects.requireNonNull(state);
  }

  /** False while it is on its way through the intake route. */
  public boolean hasState() {
    return state != null;
  }

  /** Whether there is anything about it to take back. */
  public boolean isLive() {
    return !takenBack && state != State.DUPLICATE && state != State.SKIPPED;
  }

  /** Whether its money is counted, or is on its way to be. */
  public boolean counts() {
    return !takenBack && (state().isCounted() || state == State.WAITING);
  }

  public void become(@Nullable State state, @Nullable String reason) {
    this.state = state;
    this.reason = reason;
  }

  /** Makes it a new entry of the batch, forgetting what a transaction that rolled back decided. */
  public void enter(Batch batch) {
    originId = batch.originId();
    become(null, null);
    id = 0;
    related = null;
    relatedId = 0;
    answered = false;
    joining = null;
    groupId = 0;
    identity = null;
    // Even storing the same reference makes work for the garbage collector.
    if (standing != Standing.NONE) {
      standing = Standing.NONE;
    }
  }

  /** A stored entry with only what the duplicate rules and the totals need. */
  public EntryRecord withoutDetails() {
    EntryRecord bare = new EntryRecord(entry.withoutAttributes(), batchName, originId);
    bare.id = id;
    bare.relatedId = relatedId;
    bare.groupId = groupId;
    bare.identity = identity;
    bare.rowKey = rowKey;
    bare.reversal = reversal;
    bare.takenBack = takenBack;
    bare.standing = standing;
    bare.become(state, reason);
    return bare;
  }

  /** A field or an attribute by its name in {@code correlation}, such as {@code result.type}. */
  public @Nullable Object field(String name) {
    return switch (name) {
      case "companyId" -> entry.companyId();
      case "invoiceId" -> entry.invoiceId();
      case "amount" -> entry.amount();
      case "currency" -> entry.currency();
      case "invoiceDate" -> entry.invoiceDate();
      case "scope" -> entry.scope() != null ? entry.scope() : entry.attributes().get(name);
      default ->
          result != null && name.startsWith("result.")
              ? Json.fields(result).get(name.substring("result.".length()))
              : entry.attributes().get(name);
    };
  }
}
