package invoiceaggregator.input;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import org.apache.commons.io.input.SequenceReader;
import org.jspecify.annotations.Nullable;

/** The rows of delimited text. A stray quote must never swallow rows unnoticed. */
final class DelimitedRows implements Rows {
  /** Follows the text as a line of its own, unless a quote is still open. No decoder yields it. */
  private static final char END = '\uDFFF';

  private static final String[] NO_CELLS = {};

  private final DelimitedTable table;
  private final Pass pass;
  private final Handler handler = new Handler();
  private CsvReader<Row> csv;
  private Iterator<Row> records;
  private @Nullable Row ahead;
  private @Nullable BadBatchException faultAhead;
  private int lastLine;

  /** The first line with text after a closing quote, as in {@code "Acme" Ltd}; or 0. */
  private int looseLine;

  DelimitedRows(DelimitedTable table, Pass pass) throws IOException {
    this.table = table;
    this.pass = pass;
    csv = open(table, pass, handler, false);
    records = csv.iterator();
  }

  private static CsvReader<Row> open(
      DelimitedTable table, Pass pass, Handler handler, boolean loose) throws IOException {
    InputStream bytes = table.content().open(pass);
    try {
      Reader text = Text.decode(bytes, table.charset());
      return CsvReader.builder()
          .fieldSeparator(table.delimiter())
          .skipEmptyLines(false)
          .allowExtraFields(true)
          .allowMissingFields(true)
          .allowExtraCharsAfterClosingQuote(loose)
          .trimWhitespacesAroundQuotes(table.padded() && !loose)
          .maxBufferSize(2 * Limits.ROW_CHARACTERS)
          .build(handler, endMarked(text));
    } catch (IOException | RuntimeException e) {
      bytes.close();
      throw e;
    }
  }

  @Override
  public @Nullable Row next() throws IOException {
    if (faultAhead != null) {
      throw faultAhead;
    }
    Row row = ahead != null ? ahead : read();
    while (row != null && row.cells.length == 0) {
      row = read();
    }
    try {
      ahead = row == null ? null : read();
    } catch (BadBatchException e) {
      // This row may be the header, which must count for the choice of delimiter.
      faultAhead = e;
      return row;
    }
    // After a final line end, an empty record comes before the end mark.
    return row != null && ahead == null ? row.asUnfinished() : row;
  }

  private @Nullable Row read() throws IOException {
    while (!handler.ended) {
      try {
        Row row = records.next();
        if (!handler.ended && row.line > lastLine) {
          lastLine = row.line;
          return row;
        }
      } catch (UncheckedIOException e) {
        throw e.getCause();
      } catch (CsvParseException e) {
        recover(e);
      }
    }
    return null;
  }

  /** Reads on with loose quotes, under which no cell may span lines. */
  private void recover(CsvParseException failure) throws IOException {
    Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
    if (cause instanceof BadBatchException bad) {
      throw bad;
    }
    if (!(cause instanceof CsvParseException)) {
      throw failure;
    }
    if (looseLine > 0 || String.valueOf(cause.getMessage()).contains("buffer size")) {
      throw handler.tooLong();
    }
    looseLine = handler.line();
    csv.close();
    csv = open(table, pass, handler, true);
    records = csv.iterator();
  }

  @Override
  public int span() {
    return handler.line();
  }

  @Override
  public void close() throws IOException {
    csv.close();
  }

  private final class Handler extends AbstractBaseCsvCallbackHandler<Row> {
    private String[] cells = new String[16];
    private int filled;
    private int characters;
    private boolean ended;

    int line() {
      if (getStartingLineNumber() > Integer.MAX_VALUE) {
        throw table.place().pastLimit(0, Integer.MAX_VALUE, "lines");
      }
      return (int) getStartingLineNumber();
    }

    BadBatchException tooLong() {
      return table
          .place()
          .pastLimit(
              line(),
              Limits.ROW_CHARACTERS,
              "characters in a row. Look for a quote (\") that is never closed");
    }

    @Override
    protected void handleBegin(long line) {
      filled = 0;
      characters = 0;
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
      characters += length + (index == 0 ? 0 : 1);
      if (characters > Limits.ROW_CHARACTERS) {
        throw tooLong();
      }
      if (length == 0) {
        return;
      }
      if (buffer[offset + length - 1] == END
          && (length == 1 || buffer[offset + length - 2] == '\r')) {
        if (quoted) {
          throw table.place().bad(line(), "a quote (\") is never closed. The file may be cut off.");
        }
        ended = true;
        return;
      }
      String text = new String(buffer, offset, length);
      if (quoted
          && looseLine > 0
          && line() >= looseLine
          && (text.contains("\n") || text.contains("\r"))) {
        throw table
            .place()
            .bad(
                looseLine,
                "a quote (\") is out of place, so it is unclear where rows end. Write a quote inside a cell twice, and put the cell in quotes.");
      }
      add(index, withoutTextFormula(Cells.clean(text)));
    }

    /** Exports write {@code ="007"} to keep a spreadsheet from dropping the zeros. */
    private static String withoutTextFormula(String cell) {
      boolean wrapped = cell.startsWith("=\"") && cell.indexOf('"', 2) == cell.length() - 1;
      return wrapped ? Cells.clean(cell.substring(2, cell.length() - 1)) : cell;
    }

    private void add(int index, String cell) {
      if (cell.isEmpty()) {
        return;
      }
      if (index >= Limits.COLUMNS) {
        throw table.place().pastLimit(line(), Limits.COLUMNS, "columns");
      }
      if (index >= cells.length) {
        cells = Arrays.copyOf(cells, 2 * index);
      }
      Arrays.fill(cells, filled, index, "");
      cells[index] = cell;
      filled = index + 1;
    }

    @Override
    protected Row buildRecord() {
      String[] copy = filled == 0 ? NO_CELLS : new String[filled];
      System.arraycopy(cells, 0, copy, 0, filled);
      return Row.delimited(line(), copy, getFieldCount());
    }
  }

  /** Adds the end mark, since the parser does not report a quote that is open at the end. */
  private static Reader endMarked(Reader text) {
    return new SequenceReader(text, new StringReader("\r" + END));
  }
}
