package invoiceaggregator.ingest;

import invoiceaggregator.input.Reading;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Faults;
import invoiceaggregator.model.SettingException;
import java.util.Map;
import java.util.TreeMap;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Expression;
import org.apache.camel.support.DefaultExchange;
import org.jspecify.annotations.Nullable;

/** Evaluates {@code entry.id} before a slice is routed, so that its ids are looked up at once. */
public final class EntryIds {
  private final CamelContext context;
  private final Expression expression;
  private final Map<String, String> batchHeaders = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Exchange scratch;
  private int asked;
  private int found;
  private boolean lacksNumber;

  private EntryIds(CamelContext context, Expression expression, Map<String, String> batchHeaders) {
    this.context = context;
    this.expression = expression;
    this.batchHeaders.putAll(batchHeaders);
    this.scratch = new DefaultExchange(context);
  }

  /** Null if {@code entry.id} is not set. */
  public static @Nullable EntryIds of(CamelContext context, Reading reading) {
    String text = reading.entryId();
    if (text == null) {
      return null;
    }
    if (!text.contains("${")) {
      throw new SettingException(
          "invoices.entry.id is '"
              + text
              + "', which is the same for every entry; write it like ${header.invoiceId}");
    }
    try {
      Expression expression = context.resolveLanguage("simple").createExpression(text);
      expression.init(context);
      return new EntryIds(context, expression, reading.headers());
    } catch (RuntimeException e) {
      throw new SettingException(
          "invoices.entry.id is not a Simple expression: " + Faults.describe(e));
    }
  }

  /**
   * Null if the entry lacks its number or every other part. It would otherwise share one id with
   * all such entries, and be dropped as their duplicate.
   */
  @Nullable String evaluate(EntryRecord record) {
    asked = 0;
    found = 0;
    lacksNumber = false;
    scratch.setIn(
        new EntryMessage(context, record, null) {
          @Override
          public @Nullable Object getHeader(String name) {
            Object own = super.getHeader(name);
            Object value = own != null ? own : batchHeaders.get(name);
            asked++;
            found += value == null ? 0 : 1;
            lacksNumber |= name.equalsIgnoreCase("invoiceId") && !record.numbered;
            return value;
          }
        });
    String id = expression.evaluate(scratch, String.class);
    return id == null || id.isBlank() || lacksNumber || (asked > 0 && found == 0) ? null : id;
  }
}
