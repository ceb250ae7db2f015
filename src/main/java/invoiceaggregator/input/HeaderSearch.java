package invoiceaggregator.input;

import java.io.IOException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Finds the header below the titles of a sheet or of delimited text. */
final class HeaderSearch {
  static final int FOUND = 1_000_000;

  private static final int DATEV_FISCAL_YEAR = 12;
  private static final int DATEV_CURRENCY = 21;

  private final Table table;
  private final InputSettings settings;
  private @Nullable Row best;
  private @Nullable Row above;
  private String[] headings = {};
  private int score;
  private boolean figures;
  private @Nullable String currency;
  private @Nullable LocalDate fiscalYearStart;

  HeaderSearch(Table table, InputSettings settings) {
    this.table = table;
    this.settings = settings;
  }

  /** Reads up to the first row that names a company and an amount; null if none does. */
  @Nullable Row find(Rows rows) throws IOException {
    for (int tried = 0; tried <= Limits.ROWS_ABOVE_HEADER; tried++) {
      Row row = rows.next();
      if (row == null) {
        break;
      }
      if (isHeader(row)) {
        score = FOUND;
        return row;
      }
      noteTitle(row);
    }
    return null;
  }

  /** Among entries, a row with figures is no header, whatever its other cells say. */
  boolean isFurtherHeader(Row row) {
    return Arrays.equals(row.cells, headings)
        || (Arrays.stream(row.cells).noneMatch(HeaderSearch::hasFigure) && isHeader(row));
  }

  private static boolean hasFigure(String cell) {
    return cell.chars().filter(Character::isDigit).count() > 1;
  }

  private boolean isHeader(Row row) {
    return Headings.hasRequired(Arrays.asList(row.cells), settings);
  }

  /** Takes the year and the currency from the line that starts a DATEV export, if this is one. */
  boolean readDatevLine(Row row) {
    if (!(row.cell(0).equals("EXTF") || row.cell(0).equals("DTVF"))
        || row.cells.length <= DATEV_FISCAL_YEAR) {
      return false;
    }
    String start = DateText.parse(row.cell(DATEV_FISCAL_YEAR)).dayFirst();
    fiscalYearStart = start == null ? null : LocalDate.parse(start);
    currency = Objects.requireNonNullElse(Currencies.code(row.cell(DATEV_CURRENCY)), "EUR");
    return true;
  }

  private void noteTitle(Row row) {
    readDatevLine(row);
    above = row;
    int words = 0;
    for (int i = 0; i < row.cells.length; i++) {
      boolean figure = row.amount(i) != null;
      figures |= figure && row.cells.length > 1;
      words += figure || row.cells[i].isEmpty() ? 0 : 1;
    }
    int likeness =
        words
            + (words < 2
                ? 0
                : Limits.COLUMNS * Headings.fieldsFound(Arrays.asList(row.cells), settings));
    if (best == null || likeness > score) {
      best = row;
      score = likeness;
    }
  }

  /** How much like a header the best row so far is. */
  int score() {
    return score;
  }

  /** Whether the rows that were passed over hold figures in columns, unlike a page of notes. */
  boolean sawFigures() {
    return figures;
  }

  boolean sawRows() {
    return best != null;
  }

  Header header(Row row) {
    Columns columns = new Columns(table.place(), row.line, Arrays.asList(row.cells), settings);
    Header header = new Header(columns, row.width, currency, new Dates(settings, fiscalYearStart));
    if (above != null
        && !above.cell(columns.company).isEmpty()
        && columns.money(above) != null
        && header.dates().read(above.cell(columns.date)).isReadable()) {
      throw table
          .place()
          .bad(
              above.line,
              "this looks like an entry, but stands above the header in line "
                  + row.line
                  + ". Move the header to the top.");
    }
    above = null;
    headings = row.cells;
    return header;
  }

  /** Why no header was found. */
  BadBatchException failure() {
    if (best == null) {
      return table.place().bad("the file is empty.");
    }
    if (String.join("", best.cells)
            .chars()
            .filter(c -> c < ' ' && !Character.isWhitespace(c))
            .limit(2)
            .count()
        == 2) {
      return table
          .place()
          .bad(
              "this is not a format that is read. Save it as CSV or .xlsx, or set invoices.input.charset if it is text.");
    }
    try {
      header(best);
      throw new IllegalStateException("A row without the required columns was taken as a header");
    } catch (BadBatchException e) {
      return e;
    }
  }
}
