package invoiceaggregator.input;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.model.Entry;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ColumnsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      Supplier,Supplier Postcode,Invoice No.,VAT Amount,Amount (£),Due Date,Date | Supplier,Amount (£),Invoice No.,Date
      Supplier ID,Supplier Name,Transaction Ref,Line No,Line Value,Date Paid | Supplier Name,Line Value,Transaction Ref,Date Paid
      Supplier,Supplier Name,Transaction Number,Invoice #,Net,VAT | Supplier Name,Net,Invoice #
      Supplier ID,Supplier ID(T),TransNo,£ | Supplier ID(T),£,TransNo
      VENDOR_NAME,INV_NUM,INV_AMT,INV_DT,CCY | VENDOR_NAME,INV_AMT,INV_NUM,CCY,INV_DT
      MCH.Merchant Name,MCH.Merchant Category,FIN.Transaction Amount | MCH.Merchant Name,FIN.Transaction Amount
      Company,Trading Name of Supplier,Value £'s,Date Incurred | Trading Name of Supplier,Value £'s,Date Incurred
      Supplier / Beneficiary,Amount Excluding Recoverable VAT | Supplier / Beneficiary,Amount Excluding Recoverable VAT
      Supplier Account Name,AP Amount (Â£),Num | Supplier Account Name,AP Amount (Â£),Num
      Vendor,Vendor Name 1,Amount in local currency,Pstng Date | Vendor Name 1,Amount in local currency,Pstng Date
      BUKRS,LIFNR,XBLNR,BLDAT,WRBTR,DMBTR,WAERS | LIFNR,WRBTR,XBLNR,WAERS,BLDAT
      Code fournisseur,Libellé fournisseur,Montant réglé | Libellé fournisseur,Montant réglé
      Supplier Name,Supplier Trading Name,Amount,Posting Date,Clearing Date | Supplier Name,Amount,Posting Date
      Supplier,Amount,Debit,Credit | Supplier,Amount
      Company,Payee,Expenditure,Total (inc. VAT) | Payee,Total (inc. VAT)
      Lieferant,Rechnungs-Nr.,Rechnungsdatum,Bruttobetrag,Währung | Lieferant,Bruttobetrag,Rechnungs-Nr.,Währung,Rechnungsdatum
      Nom du fournisseur,N° de facture,Date de facture,Montant TTC,Devise | Nom du fournisseur,Montant TTC,N° de facture,Devise,Date de facture
      Supplier,company_id,Total,amount,Invoice No,invoiceId,Date,invoiceDate,scope | company_id,amount,invoiceId,invoiceDate
      """)
  void findsColumnsByTheirUsualNames(String header, String chosen) {
    Read read = Read.of(header + "\n");
    assertThat(String.join(",", read.survey().columns().values())).isEqualTo(chosen);
    assertThat(read.entries()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Net,VAT,Gross",
        "Amount,Total",
        "Amount (GBP),Amount (EUR)",
        "Montant HT,Montant TTC",
        "Total,Amount before retention",
        "Amount (£000)",
        "Debit,Credit,Total",
        "Net,Gross inc. recoverable VAT",
        "Transaction Amount,Settlement Amount"
      })
  void neverGuessesTheMoney(String columns) {
    assertThat(Read.rejection("Supplier," + columns + "\n"))
        .contains("Set invoices.input.columns.amount=", "\"Supplier\"")
        .contains(columns.split(",", -1));
  }

  @Test
  void aMissingColumnIsReportedWithTheHeaderAndNotTheTitle() {
    assertThat(Read.rejection("Spend, May\n\nWho;Amount;Note\nA;1,5;x\n"))
        .isEqualTo(
            "in, line 3: no column was found for the company. The columns are \"Who\", \"Amount\", \"Note\". Set invoices.input.columns.company-id=NAME");
  }

  @Test
  void aConvertedAmountDoesNotTakeTheDocumentsCurrency() {
    String file = "Vendor,Amount in local currency,Currency\nA,5,USD\n";
    assertThat(Read.rejection(file)).contains("invoices.input.columns.currency=none");
    assertThat(Read.of(file, "columns.currency=none", "currency=EUR").lines())
        .containsExactly("A 5.00 EUR");
  }

  @Test
  void settingsNameColumnsLoosely() {
    Read read =
        Read.of(
            "Who,Net,Gross (£),Ledger\nA,1,2,UK\nB,1,2,\n",
            "columns.company-id=who",
            "columns.amount=GROSS",
            "columns.scope=Ledger",
            "scope=HQ");
    assertThat(read.lines()).containsExactly("A 2.00 GBP", "B 2.00 GBP");
    assertThat(read.entries()).extracting(Entry::scope).containsExactly("UK", "HQ");
    assertThat(read.entry(0).attributes().toMap()).isEqualTo(Map.of("Net", "1"));
  }

  @Test
  void aNamedColumnMustBeThere() {
    assertThat(Read.rejection("Supplier,Amount\nA,1\n", "columns.amount=Gross"))
        .contains("\"Gross\", which is not there");
  }

  @Test
  void unnamedAndRepeatedColumnsKeepTheirValues() {
    assertThat(
            Read.of("Supplier,,Note,note,Amount,,\nA,a,b,c,1,,d\n").entry(0).attributes().toMap())
        .isEqualTo(Map.of("column 2", "a", "Note", "b", "note (2)", "c", "column 7", "d"));
  }

  @Test
  void aRepeatedFieldIsFineOnlyWhileBothAgree() {
    assertThat(Read.of("Supplier,Amount,Amount\nA,1,1\n").lines()).containsExactly("A 1.00");
    String differing = "Supplier,Amount,Amount\nA,1,1\nB,2,3\n";
    assertThat(Read.rejection(differing)).contains("invoices.input.columns.amount=Amount (2)");
    assertThat(Read.of(differing, "columns.amount=Amount (2)").lines()).endsWith("B 3.00");
  }

  @Test
  void warnsOfMangledAndMissingNumbers() {
    assertThat(Read.of("Supplier,Invoice,Amount\nA,5.56E+15,1\n").warnings())
        .contains("line 2", "5.56E+15");
    assertThat(Read.of("Supplier,Amount\nA,1\n").warnings()).contains("no invoice number column");
  }

  @Test
  void keysAreTrimmedComposedAndLimited() {
    Read read =
        Read.of(
            "Supplier,Invoice,Amount\n\u00A0Cafe\u0301\0 x ,=\"007\",1\nA,N/A,1\n"
                + "x".repeat(501)
                + ",1,1\n");
    assertThat(read.lines()).containsExactly("Caf\u00E9 x 007 1.00", "A 1.00", "! 1 1.00");
    assertThat(read.entry(2).problem()).contains("500 characters");
  }
}
