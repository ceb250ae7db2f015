package invoiceaggregator.input;

import invoiceaggregator.model.Entry;
import invoiceaggregator.model.Money;
import java.math.BigDecimal;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells total rows from entries, and checks each against the rows that it sums. */
final class TotalRows {
  /** How sure it is, from its looks alone, that a row is a total. */
  enum Look {
    ENTRY,
    /** A total if it adds up, and an entry otherwise. */
    POSSIBLE,
    /** As above, but as the last row it must add up. */
    LIKELY,
    CERTAIN
  }

  /** Rows may have more decimals than their total shows. */
  private static final BigDecimal ROUNDING = new BigDecimal("0.005");

  private static final int KEPT_STARTS = 10_000;

  /** A running sum, with its earlier values at the places where a subtotal may start. */
  private static final class Sum {
    BigDecimal value = BigDecimal.ZERO;
    BigDecimal atLastTotal = BigDecimal.ZERO;
    BigDecimal atNewCompany = BigDecimal.ZERO;
    final NavigableSet<BigDecimal> starts = new TreeSet<>(Set.of(BigDecimal.ZERO));

    boolean explains(BigDecimal total, boolean labelled) {
      BigDecimal start = value.subtract(total);
      BigDecimal near = starts.ceiling(start.subtract(ROUNDING));
      return (near != null && isClose(near, start))
          || isClose(atLastTotal, start)
          || (labelled && isClose(atNewCompany, start));
    }

    void markTotal() {
      atLastTotal = value;
      if (starts.size() < KEPT_STARTS) {
        starts.add(value);
      }
    }
  }

  private record Stated(int line, BigDecimal total, BigDecimal sum, String currency) {}

  private final Place place;
  private final BitSet positions = new BitSet();
  private final Sum all = new Sum();
  private final Map<String, Sum> byCurrency = new HashMap<>();
  private final List<String> warnings;
  private String company = "";
  private int rows;
  private boolean unreadableAmounts;
  private boolean warned;
  private @Nullable Stated aboveRows;
  private @Nullable Stated ifLast;

  TotalRows(Place place, List<String> warnings) {
    this.place = place;
    this.warnings = warnings;
  }

  static Look look(Row row, Header header) {
    Columns columns = header.columns();
    if (!row.cell(columns.company).isEmpty()
        && !row.cell(columns.number).isEmpty()
        && Cells.hasDigit(row.cell(columns.date))) {
      return Look.ENTRY;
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
    boolean company = columns.company != labelColumn && !row.cell(columns.company).isEmpty();
    boolean number = columns.number != labelColumn && !row.cell(columns.number).isEmpty();
    boolean date = columns.date != labelColumn && !row.cell(columns.date).isEmpty();
    boolean plain = label == TotalLabel.PLAIN;
    if (number || date) {
      // A total may carry the closing date, or a count of rows where the numbers are.
      boolean lacksOne =
          number
              ? !date && columns.date >= 0
              : columns.number >= 0 || columns.company != labelColumn;
      return plain && !company && lacksOne ? Look.POSSIBLE : Look.ENTRY;
    }
    if (company) {
      return plain && columns.identifiesRows() ? Look.LIKELY : Look.ENTRY;
    }
    boolean bare = hasOnlyFigures(row, columns, labelColumn);
    boolean mayBeCompany = labelColumn == columns.company && !(bare && columns.identifiesRows());
    return switch (label) {
      case NONE -> bare && columns.identifiesRows() ? Look.POSSIBLE : Look.ENTRY;
      case LEADING -> mayBeCompany ? Look.ENTRY : bare ? Look.LIKELY : Look.POSSIBLE;
      case TRAILING -> bare && !mayBeCompany ? Look.CERTAIN : Look.POSSIBLE;
      // Total is also the name of a company.
      case PLAIN ->
          mayBeCompany && row.cell(labelColumn).equalsIgnoreCase("total")
              ? Look.LIKELY
              : Look.CERTAIN;
    };
  }

  private static boolean hasOnlyFigures(Row row, Columns columns, int labelColumn) {
    return IntStream.range(0, row.cells.length)
        .allMatch(
            i ->
                i == labelColumn
                    || i == columns.currency
                    || i == columns.debitCredit
                    || row.cells[i].isEmpty()
                    || row.amount(i) != null);
  }

  /** Takes the next row, and says whether it is a total. */
  boolean isTotal(Row row, Header header, Entry entry) {
    Look look = look(row, header);
    BigDecimal amount = entry.amount();
    if (look == Look.ENTRY || amount == null) {
      add(entry);
      return false;
    }
    Sum inCurrency = byCurrency.getOrDefault(entry.currency(), all);
    boolean labelled = look != Look.POSSIBLE;
    // One row with the same amount is too little to go by, where the label may be a company.
    boolean enoughRows =
        rows
            > (look == Look.CERTAIN
                    || (header.columns().identifiesRows()
                        && (labelled || entry.companyId().isEmpty()))
                ? 0
                : 1);
    if (!enoughRows || !(inCurrency.explains(amount, labelled) || all.explains(amount, labelled))) {
      Stated stated = new Stated(row.line, amount, inCurrency.value, entry.currency());
      if (look != Look.CERTAIN) {
        boolean alone = rows == 0 && !entry.companyId().isEmpty();
        add(entry);
        ifLast = look == Look.LIKELY && !alone ? stated : null;
        return false;
      }
      if (rows == 0) {
        aboveRows = stated;
      } else {
        disagree(stated);
      }
    }
    all.markTotal();
    inCurrency.markTotal();
    positions.set(row.position);
    return true;
  }

  private void add(Entry entry) {
    rows++;
    ifLast = entry.amount() == null ? ifLast : null;
    if (entry.amount() == null) {
      unreadableAmounts = true;
      return;
    }
    Sum inCurrency = byCurrency.computeIfAbsent(entry.currency(), currency -> new Sum());
    if (!entry.companyId().equals(company)) {
      company = entry.companyId();
      all.atNewCompany = all.value;
      inCurrency.atNewCompany = inCurrency.value;
    }
    all.value = all.value.add(entry.amount());
    inCurrency.value = inCurrency.value.add(entry.amount());
  }

  /** After the last row: the positions of the totals. */
  BitSet finish() {
    if (ifLast != null) {
      throw mismatch(ifLast);
    }
    if (aboveRows != null && !isClose(aboveRows.total, all.value)) {
      disagree(new Stated(aboveRows.line, aboveRows.total, all.value, aboveRows.currency));
    }
    return positions;
  }

  private void disagree(Stated stated) {
    if (!unreadableAmounts) {
      throw mismatch(stated);
    }
    if (!warned) {
      warned = true;
      warnings.add(place.say(stated.line, figures(stated) + ", and some amounts cannot be read."));
    }
  }

  private BadBatchException mismatch(Stated stated) {
    return place.bad(
        stated.line,
        figures(stated)
            + ". The file may be cut off. Export it again, or correct or remove the total row.");
  }

  private static String figures(Stated stated) {
    return "the total row says "
        + Money.text(stated.total, stated.currency)
        + ", but the rows add up to "
        + Money.text(stated.sum, stated.currency);
  }

  private static boolean isClose(BigDecimal one, BigDecimal other) {
    return one.subtract(other).abs().compareTo(ROUNDING) <= 0;
  }
}
