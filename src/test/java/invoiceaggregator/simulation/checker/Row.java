package invoiceaggregator.simulation.checker;

import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * A row of input.
 *
 * @param tag a column that tells this row from every other, and that the duplicate rules ignore
 * @param invoice empty for a row with neither number nor date
 * @param handling what the per-entry service does with it
 */
public record Row(
    String tag,
    String company,
    String invoice,
    String amount,
    String currency,
    String type,
    Handling handling) {
  public static final String UNREADABLE = "twelve";

  /** How the service answers. */
  public enum Handling {
    RESULT,
    NO_RESULT,
    CALL_BACK,
    /** The call-back overtakes the 202. */
    EARLY_CALL_BACK,
    /** No call-back comes until {@link Step.WorkerReturns}. */
    LATE_CALL_BACK,
    /** The first entry made from this row is refused; a later one is accepted. */
    REFUSED_ONCE,
    /** The same, by a call-back. */
    FAILED_ONCE;

    public boolean rejectsOnce() {
      return this == REFUSED_ONCE || this == FAILED_ONCE;
    }
  }

  public boolean isReadable() {
    return !amount.equals(UNREADABLE);
  }

  public BigDecimal money() {
    return new BigDecimal(amount);
  }

  public String date() {
    return invoice.isEmpty() ? "" : "2026-12-31";
  }

  public Map<String, String> columns() {
    Map<String, String> columns = new LinkedHashMap<>();
    columns.put("companyId", company);
    columns.put("invoiceId", invoice);
    columns.put("amount", amount);
    columns.put("currency", currency);
    columns.put("invoiceDate", date());
    columns.put("type", type);
    columns.put("tag", tag);
    columns.put("handling", handling.name());
    return columns;
  }

  @Override
  public String toString() {
    return String.join(" ", tag, company, invoice, amount, currency, type, handling.name());
  }
}
