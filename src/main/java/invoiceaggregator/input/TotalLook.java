package invoiceaggregator.input;

import java.util.stream.IntStream;

/** How sure it is, from its looks alone, that a row is a total. */
enum TotalLook {
  ENTRY,
  /** An entry, unless the row above it shows otherwise. */
  UNLIKELY,
  /** A total if it adds up, and an entry otherwise. */
  POSSIBLE,
  /** As above, but as the last row it must add up. */
  LIKELY,
  CERTAIN;

  boolean mayBeTotal() {
    return compareTo(POSSIBLE) >= 0;
  }

  static TotalLook of(Row row, Columns columns) {
    if (!lacksKeys(row, columns)) {
      return ENTRY;
    }
    TotalLabel label = TotalLabel.NONE;
    int labelColumn = Integer.MIN_VALUE;
    for (int i = 0; i < row.cells.length; i++) {
      TotalLabel next = TotalLabel.of(row.cells[i]);
      if (next.compareTo(label) > 0) {
        label = next;
        labelColumn = i;
      }
    }
    if (label == TotalLabel.MENTION) {
      return UNLIKELY;
    }
    boolean company = isFilled(row, columns.company, labelColumn);
    boolean number = isFilled(row, columns.number, labelColumn);
    boolean date = isFilled(row, columns.date, labelColumn);
    boolean plain = label == TotalLabel.PLAIN;
    // Total is also the name of a company.
    boolean justTotal = row.cell(columns.company).equalsIgnoreCase("total");
    if (plain && labelColumn == columns.date) {
      return CERTAIN;
    }
    if (number || date) {
      // A total may carry the closing date, or a count of rows where the numbers are.
      boolean lacksOne = !number || (!date && columns.date >= 0);
      if (plain && !company && lacksOne) {
        // Card statements name filling stations like "Total 4521".
        boolean mayBeCompany = justTotal || Cells.hasDigit(row.cell(columns.company));
        return labelColumn == columns.company && !mayBeCompany ? LIKELY : POSSIBLE;
      }
      return label == TotalLabel.NONE ? ENTRY : UNLIKELY;
    }
    boolean bare = columns.identifiesRows() && hasOnlyFigures(row, columns, labelColumn);
    if (company) {
      if (plain && columns.identifiesRows()) {
        return LIKELY;
      }
      return label == TotalLabel.NONE && !columns.identifiesRows() ? ENTRY : UNLIKELY;
    }
    boolean mayBeCompany = labelColumn == columns.company && !bare;
    boolean alone = !mayBeCompany && hasOnlyFigures(row, columns, labelColumn);
    return switch (label) {
      case NONE, MENTION -> bare ? POSSIBLE : ENTRY;
      case LEADING -> mayBeCompany ? UNLIKELY : alone ? LIKELY : POSSIBLE;
      case TRAILING -> alone ? CERTAIN : POSSIBLE;
      case PLAIN -> mayBeCompany && justTotal ? LIKELY : CERTAIN;
    };
  }

  /** Whether the row has a number or a date. */
  static boolean isIdentified(Row row, Columns columns) {
    return !row.cell(columns.number).isEmpty() || !row.cell(columns.date).isEmpty();
  }

  /** Whether, but for a label, the row lacks one of company, number and date. */
  private static boolean lacksKeys(Row row, Columns columns) {
    String number = row.cell(columns.number);
    return row.cell(columns.company).isEmpty()
        || number.isEmpty()
        || !Cells.hasDigit(row.cell(columns.date))
        || (number.indexOf(' ') > 0 && TotalLabel.of(number) != TotalLabel.NONE);
  }

  private static boolean isFilled(Row row, int column, int labelColumn) {
    return column != labelColumn && !isFiller(row.cell(column));
  }

  private static boolean isFiller(String cell) {
    return cell.isEmpty() || cell.equals("-");
  }

  private static boolean hasOnlyFigures(Row row, Columns columns, int labelColumn) {
    return IntStream.range(0, row.cells.length)
        .allMatch(
            i ->
                i == labelColumn
                    || i == columns.currency
                    || i == columns.debitCredit
                    || isFiller(row.cells[i])
                    || row.amount(i) != null);
  }
}
