package invoiceaggregator.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The e-invoices of an XML document: its root, or those in an envelope. */
record EInvoiceTable(Place place, String format, List<Row> rows) implements Table {
  private static final String SPREADSHEET_2003 = "urn:schemas-microsoft-com:office:spreadsheet";

  /** An envelope has little before its invoice, so plain XML is not read further than this. */
  private static final int ELEMENTS_TO_TRY = 500;

  /** Null if the document is plain XML. */
  static @Nullable EInvoiceTable of(Content content, Pass pass) throws IOException {
    Place place = content.place();
    List<Row> rows = new ArrayList<>();
    EInvoice.Syntax found = null;
    int others = 0;
    try (Xml xml = new Xml(content, pass)) {
      while (xml.next() && (found != null || others <= ELEMENTS_TO_TRY)) {
        if (!xml.isStart()) {
          continue;
        }
        EInvoice.Syntax syntax = EInvoice.Syntax.of(xml);
        if (syntax != null) {
          if (rows.size() == Limits.PARTS) {
            throw place.pastLimit(xml.line(), Limits.PARTS, "e-invoices in a file");
          }
          found = syntax;
          rows.add(EInvoice.read(xml, syntax, rows.size()));
        } else if (xml.depth() == 1) {
          refuseOtherDocuments(xml, place);
        } else {
          others++;
        }
      }
    }
    return found == null
        ? null
        : new EInvoiceTable(place, found.name().toLowerCase(Locale.ROOT), rows);
  }

  private static void refuseOtherDocuments(Xml root, Place place) {
    if (root.namespace().equals(SPREADSHEET_2003)) {
      throw place.bad(
          "this is an Excel 2003 XML workbook, which is not read. Save it as CSV or .xlsx.");
    }
    if (root.namespace().startsWith(EInvoice.UBL_NAMESPACE)
        || root.name().equals("CrossIndustryDocument")) {
      throw place.bad(
          "the document type "
              + Cells.quote(root.name())
              + " is not read. Ask the sender for an invoice or credit note in UBL 2.1 or CII.");
    }
  }

  @Override
  public List<String> names() {
    return EInvoice.COLUMNS;
  }

  @Override
  public InputSettings settings(InputSettings given) {
    return given.forFixedColumns(EInvoice.COLUMNS);
  }

  @Override
  public Rows open(Pass pass) {
    Iterator<Row> rest = rows.iterator();
    return new Rows() {
      @Override
      public @Nullable Row next() {
        return rest.hasNext() ? rest.next() : null;
      }

      @Override
      public int span() {
        return rows.size();
      }

      @Override
      public void close() {}
    };
  }
}
