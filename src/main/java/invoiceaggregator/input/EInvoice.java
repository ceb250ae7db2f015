package invoiceaggregator.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads one EN 16931 invoice into a row. Terms carry the standard's BT numbers in comments. */
final class EInvoice {
  static final String UBL_NAMESPACE = "urn:oasis:names:specification:ubl:schema:xsd:";
  static final List<String> COLUMNS =
      List.of(
          "companyId",
          "invoiceId",
          "amount",
          "currency",
          "invoiceDate",
          "typeCode",
          "precedingInvoice",
          "sellerName",
          "buyerName",
          "buyerReference",
          "orderReference");

  private static final String CORRECTED_INVOICE = "384";

  /** The document types of UNTDID 1001 that EN 16931 counts as credit notes. */
  private static final Set<String> CREDIT_NOTES =
      Set.of("81", "83", "261", "262", "296", "308", "381", "396", "420", "458", "532");

  private enum Term {
    NUMBER, // BT-1
    DATE, // BT-2
    TYPE, // BT-3
    CURRENCY, // BT-5
    BUYER_REFERENCE, // BT-10
    ORDER, // BT-13
    PRECEDING, // BT-25
    SELLER_NAME, // BT-27
    SELLER_TRADING_NAME, // BT-28
    SELLER_ID, // BT-29
    SELLER_LEGAL_ID, // BT-30
    SELLER_VAT_ID, // BT-31
    SELLER_TAX_ID, // BT-31 or BT-32, as the tax scheme says
    SELLER_TAX_SCHEME,
    BUYER_NAME, // BT-44
    AMOUNT_DUE // BT-115
  }

  /** An element on the way to a term. */
  private static final class Step {
    final Map<String, Step> next = new HashMap<>();
    @Nullable Term term;

    Step with(String path, Term term) {
      Step step = this;
      for (String name : path.split("/", -1)) {
        step = step.next.computeIfAbsent(name, unused -> new Step());
      }
      step.term = term;
      return this;
    }
  }

  private static final Step ELSEWHERE = new Step();
  private static final String UBL_SELLER = "AccountingSupplierParty/Party/";
  private static final Step UBL_TERMS =
      new Step()
          .with("ID", Term.NUMBER)
          .with("IssueDate", Term.DATE)
          .with("InvoiceTypeCode", Term.TYPE)
          .with("CreditNoteTypeCode", Term.TYPE)
          .with("DocumentCurrencyCode", Term.CURRENCY)
          .with("BuyerReference", Term.BUYER_REFERENCE)
          .with("OrderReference/ID", Term.ORDER)
          .with("BillingReference/InvoiceDocumentReference/ID", Term.PRECEDING)
          .with(UBL_SELLER + "PartyLegalEntity/RegistrationName", Term.SELLER_NAME)
          .with(UBL_SELLER + "PartyName/Name", Term.SELLER_TRADING_NAME)
          .with(UBL_SELLER + "PartyIdentification/ID", Term.SELLER_ID)
          .with(UBL_SELLER + "PartyLegalEntity/CompanyID", Term.SELLER_LEGAL_ID)
          .with(UBL_SELLER + "PartyTaxScheme/CompanyID", Term.SELLER_TAX_ID)
          .with(UBL_SELLER + "PartyTaxScheme/TaxScheme/ID", Term.SELLER_TAX_SCHEME)
          .with("AccountingCustomerParty/Party/PartyLegalEntity/RegistrationName", Term.BUYER_NAME)
          .with("LegalMonetaryTotal/PayableAmount", Term.AMOUNT_DUE);

  private static final String AGREEMENT =
      "SupplyChainTradeTransaction/ApplicableHeaderTradeAgreement/";
  private static final String SETTLEMENT =
      "SupplyChainTradeTransaction/ApplicableHeaderTradeSettlement/";
  private static final String CII_SELLER = AGREEMENT + "SellerTradeParty/";
  private static final Step CII_TERMS =
      new Step()
          .with("ExchangedDocument/ID", Term.NUMBER)
          .with("ExchangedDocument/IssueDateTime/DateTimeString", Term.DATE)
          .with("ExchangedDocument/TypeCode", Term.TYPE)
          .with(SETTLEMENT + "InvoiceCurrencyCode", Term.CURRENCY)
          .with(AGREEMENT + "BuyerReference", Term.BUYER_REFERENCE)
          .with(AGREEMENT + "BuyerOrderReferencedDocument/IssuerAssignedID", Term.ORDER)
          .with(SETTLEMENT + "InvoiceReferencedDocument/IssuerAssignedID", Term.PRECEDING)
          .with(CII_SELLER + "Name", Term.SELLER_NAME)
          .with(CII_SELLER + "ID", Term.SELLER_ID)
          .with(CII_SELLER + "GlobalID", Term.SELLER_ID)
          .with(CII_SELLER + "SpecifiedLegalOrganization/ID", Term.SELLER_LEGAL_ID)
          .with(CII_SELLER + "SpecifiedTaxRegistration/ID", Term.SELLER_TAX_ID)
          .with(AGREEMENT + "BuyerTradeParty/Name", Term.BUYER_NAME)
          .with(
              SETTLEMENT + "SpecifiedTradeSettlementHeaderMonetarySummation/DuePayableAmount",
              Term.AMOUNT_DUE);

  enum Syntax {
    UBL,
    CII;

    /** The syntax of the e-invoice that starts at this tag, or null if none does. */
    static @Nullable Syntax of(Xml xml) {
      return switch (xml.name()) {
        case "Invoice", "CreditNote" -> xml.namespace().startsWith(UBL_NAMESPACE) ? UBL : null;
        case "CrossIndustryInvoice" -> CII;
        default -> null;
      };
    }
  }

  private final Map<Term, String> terms = new EnumMap<>(Term.class);
  private String taxId = "";

  private EInvoice() {}

  /** Reads from the invoice's start tag to its end tag. */
  static Row read(Xml xml, Syntax syntax, int position) throws IOException {
    xml.allowAttachments();
    EInvoice invoice = new EInvoice();
    boolean creditNote = xml.name().equals("CreditNote");
    int line = xml.line();
    List<Step> path = new ArrayList<>(List.of(syntax == Syntax.UBL ? UBL_TERMS : CII_TERMS));
    String qualifier = "";
    while (!path.isEmpty() && xml.next()) {
      if (xml.isStart()) {
        Step step = path.get(path.size() - 1).next.getOrDefault(xml.name(), ELSEWHERE);
        path.add(step);
        if (step.term != null) {
          qualifier = xml.attribute(step.term == Term.AMOUNT_DUE ? "currencyID" : "schemeID");
        }
      } else {
        Term term = path.remove(path.size() - 1).term;
        if (term != null && xml.isLeafEnd()) {
          // One character past the limit is enough to reject the row.
          invoice.note(
              term,
              Cells.shorten(Cells.clean(xml.text()), Limits.KEY_CHARACTERS + 2),
              Cells.clean(qualifier));
        }
      }
    }
    return invoice.row(position, line, creditNote);
  }

  private void note(Term term, String value, String qualifier) {
    switch (term) {
      case SELLER_TAX_ID -> {
        taxId = value;
        keepFirst(Term.SELLER_VAT_ID, qualifier.equals("VA") ? value : "");
      }
      case SELLER_TAX_SCHEME -> {
        keepFirst(Term.SELLER_VAT_ID, value.equalsIgnoreCase("VAT") ? taxId : "");
        taxId = "";
      }
      // UBL puts the creditor id for direct debits (BT-90) among the seller's ids.
      case SELLER_ID -> keepFirst(term, qualifier.equals("SEPA") ? "" : value);
      case AMOUNT_DUE -> {
        terms.merge(term, value, (first, second) -> Cells.shorten(first + "; " + second, 100));
        if (!qualifier.isEmpty()) {
          terms.put(Term.CURRENCY, Cells.shorten(qualifier, 100));
        }
      }
      default -> keepFirst(term, value);
    }
  }

  private void keepFirst(Term term, String value) {
    if (!value.isEmpty()) {
      terms.putIfAbsent(term, value);
    }
  }

  private String first(Term... choices) {
    for (Term term : choices) {
      String value = terms.get(term);
      if (value != null) {
        return value;
      }
    }
    return "";
  }

  private Row row(int position, int line, boolean creditNote) {
    String amount = first(Term.AMOUNT_DUE);
    Amount due = Amount.exact(amount);
    if (due != null && (creditNote || CREDIT_NOTES.contains(first(Term.TYPE)))) {
      amount = Objects.requireNonNull(due.withPoint()).negate().toPlainString();
    }
    String[] cells = {
      first(
          Term.SELLER_VAT_ID,
          Term.SELLER_LEGAL_ID,
          Term.SELLER_ID,
          Term.SELLER_NAME,
          Term.SELLER_TRADING_NAME),
      first(Term.NUMBER),
      amount,
      first(Term.CURRENCY),
      first(Term.DATE),
      first(Term.TYPE),
      first(Term.PRECEDING),
      first(Term.SELLER_NAME, Term.SELLER_TRADING_NAME),
      first(Term.BUYER_NAME),
      first(Term.BUYER_REFERENCE),
      first(Term.ORDER)
    };
    Row.@Nullable Numeric[] numerics = new Row.Numeric[cells.length];
    numerics[COLUMNS.indexOf("amount")] = Row.Numeric.PLAIN;
    return Row.typed(position, line, cells, numerics);
  }

  /** The number of the invoice that an e-invoice's row corrects, if it is a corrected invoice. */
  static @Nullable String corrects(Row row) {
    String preceding = row.cell(COLUMNS.indexOf("precedingInvoice"));
    return row.cell(COLUMNS.indexOf("typeCode")).equals(CORRECTED_INVOICE) && !preceding.isEmpty()
        ? preceding
        : null;
  }
}
