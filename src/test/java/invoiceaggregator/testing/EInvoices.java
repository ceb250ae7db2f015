package invoiceaggregator.testing;

/** The least that a UBL invoice needs. */
public final class EInvoices {
  private EInvoices() {}

  public static String eInvoice(String number, String type, String amount, String refersTo) {
    return """
          <Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"
              xmlns:a="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
              xmlns:b="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
            <b:ID>%s</b:ID><b:IssueDate>2026-01-05</b:IssueDate><b:InvoiceTypeCode>%s</b:InvoiceTypeCode>
            <a:BillingReference><a:InvoiceDocumentReference><b:ID>%s</b:ID></a:InvoiceDocumentReference></a:BillingReference>
            <a:AccountingSupplierParty><a:Party><a:PartyLegalEntity>
              <b:RegistrationName>Corrector</b:RegistrationName>
            </a:PartyLegalEntity></a:Party></a:AccountingSupplierParty>
            <a:LegalMonetaryTotal><b:PayableAmount currencyID="EUR">%s</b:PayableAmount></a:LegalMonetaryTotal>
          </Invoice>
          """
        .formatted(number, type, refersTo, amount);
  }
}
