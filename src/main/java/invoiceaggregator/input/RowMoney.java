package invoiceaggregator.input;

import invoiceaggregator.model.InvoiceNumbers;
import invoiceaggregator.model.Money;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the amount and the currency of the rows under one header. */
final class RowMoney {
  private static final Set<String> DEBITS =
      Set.of(
          "",
          "s",
          "soll",
          "d",
          "dr",
          "db",
          "debit",
          "dbit",
          "invoice",
          "bill",
          "pi",
          "rechnung",
          "facture");
  private static final Set<String> CREDIT_NOTES =
      Set.of("creditnote", "creditmemo", "credit", "crn", "pc", "gutschrift", "avoir");
  private static final Set<String> CREDITS = Set.of("h", "haben", "c", "cr", "credit", "crdt");

  private final Columns columns;
  private final Notation notation;
  private final @Nullable Charset charset;
  private final RowFaults faults;
  private final String defaultCurrency;
  private final Memo<String> currencies;
  private final Memo<String> sides = new Memo<>(RowMoney::side);

  RowMoney(
      Header header,
      Notation notation,
      InputSettings settings,
      @Nullable Charset charset,
      RowFaults faults) {
    this.notation = notation;
    this.charset = charset;
    this.faults = faults;
    columns = header.columns();
    defaultCurrency = header.currency() != null ? header.currency() : settings.currency();
    currencies =
        new Memo<>(
            text -> {
              String mark = Currencies.mark(text);
              return mark != null
                  ? Currencies.resolve(mark, defaultCurrency)
                  : Objects.toString(Currencies.code(text), "");
            });
  }

  private static String side(String text) {
    return String.join("", Cells.words(text));
  }

  String currency(Row row, @Nullable Amount amount) {
    String mark = amount != null && amount.mark() != null ? amount.mark() : columns.headingCurrency;
    String text = row.cell(columns.currency);
    if (text.isEmpty()) {
      Row.Numeric numeric = row.numeric(columns.moneyColumn(row));
      mark = mark == null && numeric != null ? numeric.currency() : mark;
      String marked = mark == null ? Money.NO_CURRENCY : Currencies.resolve(mark, defaultCurrency);
      return marked.equals(Money.NO_CURRENCY) ? defaultCurrency : currencies.get(marked);
    }
    String code = currencies.get(text);
    if (code.isEmpty()) {
      faults.refuse(row, columns.currency, Field.CURRENCY, "is not a three-letter code");
      return Money.NO_CURRENCY;
    }
    if (mark != null && !Currencies.resolve(mark, code).equals(code)) {
      faults.refuse(
          row,
          columns.currency,
          Field.CURRENCY,
          "differs from the amount's "
              + mark
              + "; if the amount is converted, set "
              + Field.CURRENCY.setting()
              + "="
              + InputSettings.NO_COLUMN);
      return Money.NO_CURRENCY;
    }
    return code;
  }

  @Nullable BigDecimal amount(Row row, @Nullable Amount written) {
    BigDecimal amount = written == null ? null : written.value(notation.separator());
    if (amount == null) {
      int column = columns.moneyColumn(row);
      String text = row.cell(column);
      if (text.isEmpty()) {
        faults.add("the amount" + faults.in(columns.amount, Field.AMOUNT) + " is blank");
      } else {
        faults.refuse(
            row,
            column,
            Field.AMOUNT,
            written == null ? whyNoAmount(text, charset) : whySeparatorFails());
      }
      return null;
    }
    if (columns.credit >= 0) {
      return hasSign(row, columns.amount) || hasSign(row, columns.credit) ? null : amount;
    }
    if (columns.debitCredit < 0) {
      refuseUnsignedCredit(row, amount);
      return amount;
    }
    String side = sides.get(row.cell(columns.debitCredit));
    if (CREDITS.contains(side) || CREDIT_NOTES.contains(side)) {
      // Some exports give a credit both the mark and a minus sign.
      return amount.abs().negate();
    }
    if (DEBITS.contains(side) && !row.cell(columns.debitCredit).equals("-")) {
      return amount;
    }
    faults.refuse(
        row,
        columns.debitCredit,
        Field.DEBIT_CREDIT,
        "is none of S, H, D, C, DR, CR, Invoice and Credit note; if it does not sign the amount, set "
            + Field.DEBIT_CREDIT.setting()
            + "="
            + InputSettings.NO_COLUMN);
    return null;
  }

  /**
   * Where no amount is negative, a credit note would be added though it is meant to be taken off.
   */
  private void refuseUnsignedCredit(Row row, BigDecimal amount) {
    if (columns.kind < 0
        || notation.signed()
        || amount.signum() <= 0
        || !CREDIT_NOTES.contains(sides.get(row.cell(columns.kind)))) {
      return;
    }
    String setting = Field.DEBIT_CREDIT.setting();
    faults.add(
        "the amount of this "
            + Cells.quote(row.cell(columns.kind))
            + " has no minus sign; set "
            + setting
            + "="
            + columns.names.get(columns.kind)
            + " to subtract it, or "
            + setting
            + "="
            + InputSettings.NO_COLUMN
            + " to add it");
  }

  /** Among debits or credits, a minus sign reverses in some exports and is decoration in others. */
  private boolean hasSign(Row row, int column) {
    Amount written = row.amount(column);
    if (written == null || written.signum() >= 0) {
      return false;
    }
    faults.refuse(
        row,
        column,
        Field.AMOUNT,
        "is negative, so it could be a debit or a credit; write it with no sign in the right column");
    return true;
  }

  static String whyNoAmount(String text, @Nullable Charset charset) {
    if (text.chars().filter(Character::isDigit).count() > Limits.AMOUNT_DIGITS) {
      return "is past the limit of " + Limits.AMOUNT_DIGITS + " digits";
    }
    if (InvoiceNumbers.isMangled(text)) {
      return "has an exponent, so digits may be lost; write it out in full";
    }
    if (charset != null && text.chars().anyMatch(c -> c > '~')) {
      return "is not a number" + RowFaults.charsetHint(charset);
    }
    return "is not a number";
  }

  private String whySeparatorFails() {
    Amount.Separator separator = notation.separator();
    return separator == null
        ? "is ambiguous; set invoices.input.decimal-separator to point or comma"
        : "does not fit the decimal "
            + separator.name().toLowerCase(Locale.ROOT)
            + " that this batch is read with (invoices.input.decimal-separator)";
  }
}
