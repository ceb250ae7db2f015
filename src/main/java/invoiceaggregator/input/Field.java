package invoiceaggregator.input;

/** What a column can hold. */
enum Field {
  COMPANY("companyId", "company-id", "company"),
  AMOUNT("amount", "amount", "amount"),
  CREDIT("credit", "credit", "credit"),
  NUMBER("invoiceId", "invoice-id", "invoice number"),
  CURRENCY("currency", "currency", "currency"),
  DATE("invoiceDate", "invoice-date", "date"),
  SCOPE("scope", "scope", "scope"),
  DEBIT_CREDIT("debitCredit", "debit-credit", "debit or credit mark");

  /** The name in documents. */
  final String ownName;

  /** The setting that names the column, below {@code invoices.input}. */
  final String key;

  /** The name in messages. */
  final String words;

  Field(String ownName, String key, String words) {
    this.ownName = ownName;
    this.key = "columns." + key;
    this.words = words;
  }

  boolean isRequired() {
    return this == COMPANY || this == AMOUNT;
  }

  String setting() {
    return "invoices.input." + key;
  }
}
