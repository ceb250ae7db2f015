package invoiceaggregator.model;

import java.math.BigDecimal;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One invoice row, as read. A row that cannot be counted has a {@code problem}, and keeps the
 * fields that could be read.
 *
 * @param companyId trimmed and in Unicode NFC; empty only if there is a problem
 * @param invoiceId as typed, trimmed; null if blank
 * @param amount null only if there is a problem
 * @param currency an upper-case code, or {@code XXX}
 * @param invoiceDate {@code yyyy-MM-dd}, or as typed where that is ambiguous; null if blank
 * @param corrects the number of the invoice that this one corrects
 */
public record Entry(
    int ordinal,
    int line,
    @Nullable String part,
    @Nullable String scope,
    String companyId,
    @Nullable String invoiceId,
    @Nullable BigDecimal amount,
    String currency,
    @Nullable String invoiceDate,
    Attributes attributes,
    @Nullable String corrects,
    @Nullable String problem) {

  public Entry(
      Source source,
      @Nullable String scope,
      String companyId,
      @Nullable String invoiceId,
      @Nullable BigDecimal amount,
      String currency,
      @Nullable String invoiceDate,
      Attributes attributes,
      @Nullable String corrects,
      @Nullable String problem) {
    this(
        source.ordinal(),
        source.line(),
        source.part(),
        scope,
        companyId,
        invoiceId,
        amount,
        currency,
        invoiceDate,
        attributes,
        corrects,
        problem);
  }

  /** Made on demand, since each object that a slice holds slows the garbage collector. */
  public Source source() {
    return new Source(ordinal, line, part);
  }

  /** The amount of an entry that is known to be readable. */
  public BigDecimal money() {
    return Objects.requireNonNull(amount);
  }

  /** Null if it could not be read. */
  public @Nullable String amountText() {
    return amount == null ? null : amount.toPlainString();
  }

  public Entry at(Source place) {
    return with(place, amount, attributes, problem);
  }

  public Entry negated() {
    return with(source(), money().negate(), attributes, problem);
  }

  Entry withoutAttributes() {
    return with(source(), amount, Attributes.NONE, problem);
  }

  public Entry rejectedFor(String reason) {
    return with(source(), amount, attributes, reason);
  }

  private Entry with(
      Source place, @Nullable BigDecimal money, Attributes others, @Nullable String reason) {
    return new Entry(
        place, scope, companyId, invoiceId, money, currency, invoiceDate, others, corrects, reason);
  }

  /** Whether the amounts are equal, and neither date nor currency differs. */
  public boolean agreesWith(Entry other) {
    return money().compareTo(other.money()) == 0
        && Agreement.of(this).agreesWith(Agreement.of(other));
  }

  /** Whether the two are equal in every column, wherever they stand. */
  public boolean sameColumns(Entry other) {
    return Objects.equals(invoiceId, other.invoiceId)
        && companyId.equals(other.companyId)
        && (amount == null
            ? other.amount == null
            : other.amount != null && amount.compareTo(other.amount) == 0)
        && Objects.equals(invoiceDate, other.invoiceDate)
        && currency.equals(other.currency)
        && Objects.equals(scope, other.scope)
        && attributes.equals(other.attributes);
  }
}
