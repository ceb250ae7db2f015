package invoiceaggregator.input;

import java.util.Map;

/** The non-blank {@code invoices.input.*} settings without that prefix, and {@code aliases}. */
public record InputSettings(Map<String, String> values) {
  public InputSettings {
    values = Map.copyOf(values);
  }
}
