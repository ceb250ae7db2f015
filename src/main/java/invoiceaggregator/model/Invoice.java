package invoiceaggregator.model;

import org.jspecify.annotations.Nullable;

/**
 * A scope, a company and a number, in the form that they are compared in.
 *
 * @param number empty for a row that belongs to no invoice
 */
public record Invoice(String scope, String company, String number) {
  public static Invoice of(@Nullable String scope, String companyId, @Nullable String invoiceId) {
    String number = InvoiceNumbers.number(invoiceId);
    return new Invoice(
        scope == null ? "" : InvoiceNumbers.fold(scope),
        InvoiceNumbers.fold(companyId),
        number == null ? "" : number);
  }
}
