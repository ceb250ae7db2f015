package invoiceaggregator.input;

import invoiceaggregator.model.Entry;
import invoiceaggregator.model.InvoiceNumbers;
import invoiceaggregator.model.Source;
import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The first pass over one table, and the way to its entries. */
final class TableSurvey {
  /** With this many rows and no amount among them, the fault is the column's and not the rows'. */
  private static final int ROWS_TO_BLAME_COLUMN = 5;

  final Table table;
  final Evidence evidence = new Evidence();

  private final InputSettings settings;
  private final Map<String, String> aliases;
  private final List<String> warnings;
  private final int firstOrdinal;
  private final Occurrences mangled = new Occurrences();
  private final Occurrences badDates = new Occurrences();
  private final Occurrences badAmounts = new Occurrences();
  private final Occurrences garbled = new Occurrences();

  private String whyNoAmount = "";
  private @Nullable Columns columns;
  private @Nullable BadBatchException noHeader;
  private Notation notation = new Notation(null, Dates.Order.UNKNOWN, 0, false);
  private BitSet totals = new BitSet();
  private Doubts doubts = new Doubts();
  private int span;
  private int rows;
  private int amounts;

  private boolean identified;
  private boolean mayHaveTotals;
  private boolean mayHaveAnonymous;
  private boolean anonymous;

  TableSurvey(
      Table table,
      InputSettings settings,
      Map<String, String> aliases,
      int firstOrdinal,
      List<String> warnings) {
    this.table = table;
    this.settings = table.settings(settings);
    this.aliases = aliases;
    this.firstOrdinal = firstOrdinal;
    this.warnings = warnings;
  }

  /** Reads every row, gathering only what the decisions need. */
  void gather(Pass pass) throws IOException {
    try (Body body = new Body(table, settings, pass)) {
      if (body.hasHeader()) {
        columns = body.header().columns();
      } else if (body.isGrid()) {
        skip(body.search());
      }
      Columns last = null;
      boolean repeats = false;
      for (Row row = body.next(); row != null; row = body.next()) {
        if (body.header().columns() != last) {
          last = body.header().columns();
          repeats = last.hasRepeats();
        }
        if (repeats) {
          body.header().columns().requireRepeatsAgree(row);
        }
        gather(row, body.header(), body.isGrid());
      }
      span = body.span();
      body.notes.warn(warnings, table.place(), "is taken for a note, not an entry.");
    }
    if (columns != null) {
      judge(columns);
    }
  }

  /** A sheet without the columns is passed over, as is a page of notes in an archive. */
  private void skip(HeaderSearch search) {
    noHeader = search.failure();
    boolean sheet = table instanceof Workbook.Sheet;
    if (table.place().part() == null || (!sheet && search.sawFigures())) {
      throw noHeader;
    }
    if (search.sawRows()) {
      warnings.add(
          table.place().say(0, "not read, since no company and amount columns were found."));
    } else {
      noHeader = null;
    }
  }

  private void gather(Row row, Header header, boolean grid) {
    Columns columns = header.columns();
    rows++;
    String amountText = row.cell(columns.moneyColumn(row));
    Amount amount = columns.money(row);
    if (amount != null) {
      amounts++;
      evidence.add(row, amountText, amount, columns.headingCurrency);

    } else if (!amountText.isEmpty()) {
      whyNoAmount =
          badAmounts.count() == 0 ? RowMoney.whyNoAmount(amountText, table.charset()) : whyNoAmount;
      badAmounts.add(row.line, amountText);
    }
    TotalLook look = grid && amount != null ? TotalLook.of(row, columns) : TotalLook.ENTRY;
    boolean hasKeys = TotalLook.isIdentified(row, columns);
    // Rows with no number or date may be a summary of those that had one.
    mayHaveTotals |= look != TotalLook.ENTRY || (grid && identified && !hasKeys);
    identified |= hasKeys;

    String dateText = row.cell(columns.date);
    DateText date = dateText.isEmpty() ? DateText.UNREADABLE : header.dates().read(dateText);
    if (date.isReadable()) {
      evidence.add(row, dateText, date);
    } else if (!dateText.isEmpty() && amount != null && !look.mayBeTotal()) {
      badDates.add(row.line, dateText);
    }
    String number = RowMapper.number(row, columns);
    if (number != null && InvoiceNumbers.isMangled(number)) {
      mangled.add(row.line, number);
    }
    mayHaveAnonymous |= !date.isReadable() && !InvoiceNumbers.isNumber(number);
    if (row.cell(columns.company).indexOf('\uFFFD') >= 0) {
      garbled.add(row.line, row.cell(columns.company));
    }
  }

  private void judge(Columns columns) {
    Place place = table.place();
    if (amounts == 0
        && badAmounts.count() >= ROWS_TO_BLAME_COLUMN
        && !(table instanceof EInvoiceTable)) {
      throw columns.ask(
          "the column "
              + Cells.quote(columns.names.get(columns.amount))
              + " holds no amounts: "
              + badAmounts.example()
              + " in line "
              + badAmounts.line()
              + " "
              + whyNoAmount
              + ".",
          Field.AMOUNT,
          "NAME if the money is in another.");
    }
    if (columns.number < 0 && settings.column(Field.NUMBER) == null) {
      warnings.add(
          place.say(
              0,
              "no invoice number column was found, so a row that is sent again cannot be told by its number. If there is one, set "
                  + Field.NUMBER.setting()
                  + "=NAME"));
    }
    if (table instanceof Workbook.Sheet sheet && sheet.hidden() && rows > 0) {
      warnings.add(place.say(0, "this sheet is hidden, and is read like the others."));
    }
    mangled.warn(
        warnings,
        place,
        "is an invoice number that a spreadsheet has mangled, so it counts as no number. Export the column as text.");
    badDates.warn(
        warnings,
        place,
        "is not a date, and is kept as an attribute. If it is one, set invoices.input.date-format");
    if (table.charset() != null) {
      garbled.warn(
          warnings,
          place,
          "has characters that are not "
              + table.charset()
              + ". Set invoices.input.charset to the file's character set.");
    }
  }

  /** Settles the notation, and with it what only whole entries can show. */
  void decide(Evidence batch, Pass pass) throws IOException {
    notation = evidence.decide(batch, settings, table.place(), warnings);
    if (!mayHaveTotals && !mayHaveAnonymous) {
      return;
    }
    TotalRows totalRows = new TotalRows(table.place(), warnings);
    BitSet unidentified = new BitSet();
    try (Entries entries = new Entries(pass)) {
      for (Row row = entries.body.next();
          row != null && (mayHaveTotals || unidentified.isEmpty());
          row = entries.body.next()) {
        Entry entry = entries.map(row);
        if (mayHaveTotals) {
          totalRows.take(row, entries.body.header().columns(), entry);
        }
        if (entry.problem() == null
            && entry.invoiceDate() == null
            && !InvoiceNumbers.isNumber(entry.invoiceId())) {
          unidentified.set(row.position);
        }
      }
    }
    totals = totalRows.finish();
    doubts = totalRows.doubts;
    unidentified.andNot(totals);
    anonymous = unidentified.stream().anyMatch(position -> doubts.reason(position) == null);
  }

  /** Null if the table is not read. */
  @Nullable Columns columns() {
    return columns;
  }

  /** Why a table with rows is not read. */
  @Nullable BadBatchException noHeader() {
    return noHeader;
  }

  int span() {
    return span;
  }

  int entries() {
    return rows - totals.cardinality();
  }

  boolean hasAnonymousEntries() {
    return anonymous;
  }

  EntryReader open(Pass pass) throws IOException {
    return new Entries(pass);
  }

  private final class Entries implements EntryReader {
    private final Body body;
    private @Nullable RowMapper mapper;

    Entries(Pass pass) throws IOException {
      body = new Body(table, settings, pass);
    }

    @Override
    public @Nullable Entry next() throws IOException {
      Row row = body.next();
      while (row != null && totals.get(row.position)) {
        row = body.next();
      }
      return row == null ? null : map(row);
    }

    Entry map(Row row) {
      if (mapper == null || !mapper.isFor(body.header())) {
        mapper = new RowMapper(body.header(), notation, settings, aliases, table.charset());
      }
      Source source = new Source(firstOrdinal + row.position, row.line, table.place().part());
      return mapper.entry(
          source,
          row,
          table instanceof EInvoiceTable ? EInvoice.corrects(row) : null,
          doubts.reason(row.position));
    }

    @Override
    public void close() throws IOException {
      body.close();
    }
  }
}
