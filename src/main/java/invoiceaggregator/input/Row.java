package invoiceaggregator.input;

import org.jspecify.annotations.Nullable;

/** One record of a table, as cleaned text. */
final class Row {
  /**
   * Marks a cell that its format stores as a number, so that no separator is in doubt.
   *
   * @param currency the currency that a spreadsheet shows it in
   */
  record Numeric(@Nullable String currency) {
    static final Numeric PLAIN = new Numeric(null);
  }

  /** Rises through the table from 0, and depends on no setting. */
  final int position;

  final int line;
  final String[] cells;

  /** In delimited text, the number of cells with the empty ones at the end; otherwise 0. */
  final int width;

  /** Whether delimited text ends in this row with no line end. */
  final boolean unfinished;

  private final @Nullable Numeric @Nullable [] numerics;

  private Row(
      int position,
      int line,
      String[] cells,
      @Nullable Numeric @Nullable [] numerics,
      int width,
      boolean unfinished) {
    this.position = position;
    this.line = line;
    this.cells = cells;
    this.numerics = numerics;
    this.width = width;
    this.unfinished = unfinished;
  }

  static Row delimited(int line, String[] cells, int width) {
    return new Row(line - 1, line, cells, null, width, false);
  }

  static Row typed(int position, int line, String[] cells, @Nullable Numeric[] numerics) {
    return new Row(position, line, cells, numerics, 0, false);
  }

  Row asUnfinished() {
    return new Row(position, line, cells, numerics, width, true);
  }

  /** Empty for a column that the row, or the table, does not have. */
  String cell(int column) {
    return column >= 0 && column < cells.length ? cells[column] : "";
  }

  @Nullable Numeric numeric(int column) {
    return numerics != null && column >= 0 && column < numerics.length ? numerics[column] : null;
  }

  @Nullable Amount amount(int column) {
    return numeric(column) == null ? Amount.parse(cell(column)) : Amount.exact(cell(column));
  }

  int filledCells() {
    int filled = 0;
    for (String cell : cells) {
      filled += cell.isEmpty() ? 0 : 1;
    }
    return filled;
  }
}
