package invoiceaggregator.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EInvoiceTest {
  private static final String NAME =
      "<PartyLegalEntity><RegistrationName>Acme</RegistrationName></PartyLegalEntity>";

  static String ubl(String root, String type, String seller, String more) {
    return """
        <%1$s xmlns="urn:oasis:names:specification:ubl:schema:xsd:%1$s-2">
          <ID>R-2</ID><IssueDate>2026-03-04</IssueDate><%1$sTypeCode>%2$s</%1$sTypeCode>
          <BillingReference><InvoiceDocumentReference><ID>R-1</ID></InvoiceDocumentReference></BillingReference>
          %4$s
          <AccountingSupplierParty><Party>%3$s</Party></AccountingSupplierParty>
          <LegalMonetaryTotal>
            <TaxInclusiveAmount currencyID="EUR">9.00</TaxInclusiveAmount>
            <PayableAmount currencyID="EUR">1.250</PayableAmount>
          </LegalMonetaryTotal>
          <InvoiceLine><ID>1</ID></InvoiceLine>
        </%1$s>"""
        .formatted(root, type, seller, more);
  }

  static String cii(String type) {
    return """
        <CrossIndustryInvoice xmlns="urn:un:unece:uncefact:data:standard:CrossIndustryInvoice:100">
          <ExchangedDocument>
            <ID>R-2</ID><TypeCode>%s</TypeCode>
            <IssueDateTime><DateTimeString format="102">20260304</DateTimeString></IssueDateTime>
          </ExchangedDocument>
          <SupplyChainTradeTransaction>
            <ApplicableHeaderTradeAgreement><SellerTradeParty>
              <ID>77</ID><Name>Acme</Name>
              <SpecifiedTaxRegistration><ID schemeID="FC">201/113</ID></SpecifiedTaxRegistration>
              <SpecifiedTaxRegistration><ID schemeID="VA">DE1</ID></SpecifiedTaxRegistration>
            </SellerTradeParty></ApplicableHeaderTradeAgreement>
            <ApplicableHeaderTradeSettlement>
              <InvoiceCurrencyCode>EUR</InvoiceCurrencyCode>
              <SpecifiedTradeSettlementHeaderMonetarySummation>
                <GrandTotalAmount>9</GrandTotalAmount><DuePayableAmount>1.25</DuePayableAmount>
              </SpecifiedTradeSettlementHeaderMonetarySummation>
              <InvoiceReferencedDocument><IssuerAssignedID>R-1</IssuerAssignedID></InvoiceReferencedDocument>
            </ApplicableHeaderTradeSettlement>
          </SupplyChainTradeTransaction>
        </CrossIndustryInvoice>"""
        .formatted(type);
  }

  @ParameterizedTest
  @CsvSource({
    "Invoice,380,1.25,",
    "Invoice,381,-1.25,",
    "CreditNote,381,-1.25,",
    "Invoice,384,1.25,R-1"
  })
  void theTypeSignsTheAmountDueAndLinksACorrection(
      String root, String type, String amount, String corrects) {
    Read ubl =
        Read.of(ubl(root, type, NAME, ""), "columns.amount=Gross", "decimal-separator=comma");
    Read cii = Read.of(cii(type));
    assertThat(ubl.lines()).containsExactly("Acme R-2 2026-03-04 " + amount + " EUR");
    assertThat(cii.lines()).containsExactly("DE1 R-2 2026-03-04 " + amount + " EUR");
    assertThat(List.of(ubl, cii))
        .extracting(read -> read.entry(0).corrects())
        .containsExactly(corrects, corrects);
    assertThat(List.of(ubl, cii))
        .extracting(read -> read.survey().format())
        .containsExactly("ubl", "cii");
  }

  @Test
  void theCompanyIsTheSellersBestIdentifier() {
    String tax =
        "<PartyTaxScheme><CompanyID>%s</CompanyID><TaxScheme><ID>%s</ID></TaxScheme></PartyTaxScheme>";
    String seller =
        NAME
            + "<PartyIdentification><ID schemeID='SEPA'>debit</ID></PartyIdentification>"
            + tax.formatted("local", "FC");
    assertThat(company(seller)).isEqualTo("Acme");
    seller += "<PartyIdentification><ID>id</ID></PartyIdentification>";
    assertThat(company(seller)).isEqualTo("id");
    seller += "<PartyLegalEntity><CompanyID>legal</CompanyID></PartyLegalEntity>";
    assertThat(company(seller)).isEqualTo("legal");
    assertThat(company(seller + tax.formatted("DE 1", "VAT"))).isEqualTo("DE 1");
  }

  private static String company(String seller) {
    return Read.of(ubl("Invoice", "380", seller, "")).entry(0).companyId();
  }

  @Test
  void readsPastALargeAttachmentAndInsideAnEnvelope() {
    String invoice =
        ubl("Invoice", "380", NAME, "<Attachment>" + "QUJD".repeat(3_000_000) + "</Attachment>");
    assertThat(
            Read.of(
                    "<StandardBusinessDocument><Header><Sender>x</Sender></Header>"
                        + invoice
                        + "</StandardBusinessDocument>")
                .lines())
        .containsExactly("Acme R-2 2026-03-04 1.25 EUR");
  }

  @Test
  void anInvoiceWithNoAmountDueIsARejectedRow() {
    assertThat(Read.of(cii("380").replace("DuePayable", "Other")).entry(0).problem())
        .isEqualTo("the amount is blank");
  }

  @Test
  void otherDocumentsAndCutOffInvoicesAreRejected() {
    assertThat(Read.rejection(ubl("Order", "220", NAME, ""))).contains("\"Order\" is not read");
    assertThat(Read.rejection(cii("380").replace("</CrossIndustryInvoice>", "")))
        .contains("cut off");
  }
}
