package invoiceaggregator.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.testing.Workload;
import invoiceaggregator.testing.Workload.Row;
import java.io.IOException;
import java.io.OutputStream;
import java.time.format.DateTimeFormatter;
import java.util.Iterator;
import java.util.Locale;
import java.util.function.Function;

/** Ways to write the same rows. Generated text needs no quoting or escaping in any of them. */
enum Format {
  CSV("csv"),
  /** An accounting export: 18 columns, semicolons, 1.234,56 and 31.12.2026. */
  WIDE_CSV("csv"),
  JSON_LINES("jsonl"),
  XML("xml"),
  XLSX("xlsx"),
  /** A UBL invoice, so one row to a file. */
  E_INVOICE("xml");

  private static final DateTimeFormatter DAY_FIRST = DateTimeFormatter.ofPattern("dd.MM.yyyy");
  private static final String WIDE_HEADER =
      "Department;Cost Centre;Ledger Code;Supplier;Town;Postcode;Country;Invoice Number;"
          + "Order Reference;Invoice Date;Terms;Description;Project;Approver;Status;Currency;"
          + "Amount;Remark\n";
  private static final String UBL =
      """
      <?xml version="1.0" encoding="UTF-8"?>
      <Invoice xmlns="urn:oasis:names:specification:ubl:schema:xsd:Invoice-2"
          xmlns:cac="urn:oasis:names:specification:ubl:schema:xsd:CommonAggregateComponents-2"
          xmlns:cbc="urn:oasis:names:specification:ubl:schema:xsd:CommonBasicComponents-2">
        <cbc:ID>%1$s</cbc:ID>
        <cbc:IssueDate>%3$s</cbc:IssueDate>
        <cbc:InvoiceTypeCode>380</cbc:InvoiceTypeCode>
        <cbc:DocumentCurrencyCode>EUR</cbc:DocumentCurrencyCode>
        <cac:AccountingSupplierParty><cac:Party><cac:PartyLegalEntity>
          <cbc:RegistrationName>%2$s</cbc:RegistrationName>
        </cac:PartyLegalEntity></cac:Party></cac:AccountingSupplierParty>
        <cac:AccountingCustomerParty><cac:Party><cac:PartyLegalEntity>
          <cbc:RegistrationName>Example Works</cbc:RegistrationName>
        </cac:PartyLegalEntity></cac:Party></cac:AccountingCustomerParty>
        <cac:LegalMonetaryTotal>
          <cbc:TaxInclusiveAmount currencyID="EUR">%4$s</cbc:TaxInclusiveAmount>
          <cbc:PayableAmount currencyID="EUR">%4$s</cbc:PayableAmount>
        </cac:LegalMonetaryTotal>
        <cac:InvoiceLine>
          <cbc:ID>1</cbc:ID>
          <cbc:InvoicedQuantity unitCode="C62">1</cbc:InvoicedQuantity>
          <cbc:LineExtensionAmount currencyID="EUR">%4$s</cbc:LineExtensionAmount>
          <cac:Item><cbc:Name>%5$s</cbc:Name></cac:Item>
        </cac:InvoiceLine>
      </Invoice>""";
  private static final String JSON_LINE =
      "{\"invoiceId\":\"%s\",\"companyId\":\"%s\",\"invoiceDate\":\"%s\",\"amount\":%s,"
          + "\"currency\":\"EUR\",\"description\":\"%s\"}";
  private static final String XML_RECORD =
      "<invoice><invoiceId>%s</invoiceId><companyId>%s</companyId><invoiceDate>%s</invoiceDate>"
          + "<amount>%s</amount><currency>EUR</currency><description>%s</description></invoice>";

  final String extension;

  Format(String extension) {
    this.extension = extension;
  }

  void write(Iterator<Row> rows, OutputStream out) throws IOException {
    switch (this) {
      case CSV -> lines(out, Workload.HEADER + "\n", rows, Row::csv, "");
      case WIDE_CSV -> lines(out, WIDE_HEADER, rows, Format::wide, "");
      case JSON_LINES -> lines(out, "", rows, row -> fill(JSON_LINE, row), "");
      case XML -> lines(out, "<invoices>\n", rows, row -> fill(XML_RECORD, row), "</invoices>\n");
      case XLSX -> Xlsx.write(rows, out);
      case E_INVOICE -> lines(out, "", rows, row -> fill(UBL, row), "");
    }
  }

  static <T> void lines(
      OutputStream out, String head, Iterator<T> items, Function<T, String> line, String foot)
      throws IOException {
    out.write(head.getBytes(UTF_8));
    while (items.hasNext()) {
      out.write((line.apply(items.next()) + "\n").getBytes(UTF_8));
    }
    out.write(foot.getBytes(UTF_8));
  }

  private static String fill(String template, Row row) {
    return Table.text(
        template,
        row.invoiceId(),
        row.companyId(),
        row.invoiceDate(),
        row.amount().toPlainString(),
        row.description());
  }

  private static String wide(Row row) {
    int varied = row.invoiceId().hashCode() >>> 1;
    return String.join(
        ";",
        "Facilities",
        "CC" + varied % 90,
        "L" + varied % 700,
        row.companyId(),
        "Köln",
        "P" + varied % 99_999,
        "DE",
        row.invoiceId(),
        "PO-" + varied,
        DAY_FIRST.format(row.invoiceDate()),
        "30 days",
        row.description(),
        "Project " + varied % 40,
        "Desk " + varied % 12,
        "Approved",
        Workload.CURRENCY,
        String.format(Locale.GERMANY, "%,.2f", row.amount()),
        "");
  }
}
