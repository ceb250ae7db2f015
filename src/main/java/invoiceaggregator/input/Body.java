package invoiceaggregator.input;

import java.io.Closeable;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rows of a table that may be entries: no titles, headers or notes. Totals are among them. */
final class Body implements Closeable {
  private static final Pattern NOTE =
      Pattern.compile(
          "(?iu)[*†]|# |(please )?notes?\\b|n\\.?b\\b|source ?:|end of|page \\d|seite \\d|hinweis|anmerkung|quelle ?:|remarque|(report )?(generated|exported|printed|created|erstellt)\\b");
  private static final Pattern ROW_COUNT =
      Pattern.compile(
          "(?i)((total )?(number|no\\.?) of (rows|records|lines|entries|invoices|payments|transactions)|((row|record) )?count|anzahl( \\p{L}+)?|nombre de \\p{L}+) ?:?");
  private static final Pattern BALANCE =
      Pattern.compile(
          "(?iu)((opening|closing|previous) balance|balance( [bc]/?[fd]| due)?|((balance|total) )?(brought|carried) (forward|down)"
              + "|übertrag|(anfangs|end)?saldo(vortrag)?|(ancien |nouveau )?solde|[aà] reporter) ?:?");
  private static final Pattern RULE = Pattern.compile("[-=_+]{3,}+[-=_+ ]*+");
  private static final Pattern PACKED_ROW = Pattern.compile("[,;\t|]\"?-?\\d|\\d\"?[;\t|]");
  private static final int WORDS_IN_A_SENTENCE = 5;

  private final Rows rows;
  private final HeaderSearch search;
  private final boolean grid;
  private final Memo<Boolean> balances = new Memo<>(text -> BALANCE.matcher(text).matches());
  private @Nullable Header header;
  private int lastLine;
  private boolean inNotes;
  final Occurrences notes = new Occurrences();

  /** Reads up to the header. */
  Body(Table table, InputSettings settings, Pass pass) throws IOException {
    search = new HeaderSearch(table, settings);
    List<String> names = table.names();
    grid = names == null;
    rows = table.open(pass);
    try {
      if (names == null) {
        Row row = search.find(rows);
        header = row == null ? null : search.header(row);
        lastLine = row == null ? 0 : row.line;
      } else if (!names.isEmpty()) {
        header =
            new Header(
                new Columns(table.place(), 0, names, settings),
                0,
                table.currency(),
                new Dates(settings, null));
      }
    } catch (IOException | RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  /** Whether rows stand in a grid with titles, notes and totals, as opposed to named records. */
  boolean isGrid() {
    return grid;
  }

  boolean hasHeader() {
    return header != null;
  }

  HeaderSearch search() {
    return search;
  }

  /** The header of the last row. Files that were pasted together have several. */
  Header header() {
    return Objects.requireNonNull(header);
  }

  @Nullable Row next() throws IOException {
    for (Row row = rows.next(); row != null; row = rows.next()) {
      WatchedStream.stopIfInterrupted();
      if (header != null && (!grid || mayBeEntry(row, header.columns()))) {
        return row;
      }
    }
    return null;
  }

  private boolean mayBeEntry(Row row, Columns columns) {
    boolean setApart = inNotes || row.line > lastLine + 1;
    lastLine = row.line;
    inNotes = false;
    if (search.readDatevLine(row)) {
      return false;
    }
    boolean balance = row.cell(columns.number).isEmpty() && balances.get(row.cell(columns.company));
    if (Cells.hasDigit(row.cell(columns.moneyColumn(row)))) {
      if (row.cells.length > 1 && !balance && !isRowCount(row, columns)) {
        return true;
      }
    } else if (Arrays.stream(row.cells)
        .allMatch(cell -> cell.isEmpty() || RULE.matcher(cell).matches())) {
      return false;
    } else if (search.isFurtherHeader(row)) {
      header = search.header(row);
      return false;
    }
    if (!balance && !isRowCount(row, columns) && !isNote(row, columns, setApart)) {
      return true;
    }
    inNotes = true;
    notes.add(row.line, balance ? row.cell(columns.company) : firstText(row));
    return false;
  }

  private static boolean isRowCount(Row row, Columns columns) {
    return row.filledCells() == 2
        && Cells.isDigits(row.cells[row.cells.length - 1])
        && row.cell(columns.date).length() < 8
        && ROW_COUNT.matcher(firstText(row)).matches();
  }

  /** A row with no amount is a note, unless it looks like an entry that lacks its amount. */
  private static boolean isNote(Row row, Columns columns, boolean setApart) {
    String first = firstText(row);
    boolean single = row.filledCells() == 1;
    if (columns.money(row) != null
        || (single && PACKED_ROW.matcher(first.replace(",000", "")).find())) {
      return false;
    }
    if (NOTE.matcher(first).lookingAt() && (single || !Cells.hasDigit(row.cell(columns.date)))) {
      return true;
    }
    if (single) {
      boolean keyCell =
          !(row.cell(columns.company).isEmpty()
              && row.cell(columns.number).isEmpty()
              && row.cell(columns.date).isEmpty());
      return !keyCell
          || Cells.words(first).size() >= WORDS_IN_A_SENTENCE
          || TotalLabel.of(first) == TotalLabel.PLAIN
          || (setApart && first.contains(" "));
    }
    // Such as a row of units below the header, or a numbered footnote.
    return row.cell(columns.company).isEmpty()
        && Arrays.stream(row.cells)
            .skip(setApart && columns.number != 0 && first.length() < 4 ? 1 : 0)
            .noneMatch(Cells::hasDigit);
  }

  private static String firstText(Row row) {
    int column = 0;
    while (row.cells[column].isEmpty()) {
      column++;
    }
    return row.cells[column];
  }

  int span() {
    return rows.span();
  }

  @Override
  public void close() throws IOException {
    rows.close();
  }
}
