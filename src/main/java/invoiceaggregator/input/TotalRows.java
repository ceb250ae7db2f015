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
import org.jspecify.annotations.Nullable;

/** Tells total rows from entries, and checks each against the rows that it sums. */
final class TotalRows {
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

  private record Summary(Row first, BigDecimal sumAbove) {}

  private final Place place;
  private final BitSet positions = new BitSet();
  private final Sum all = new Sum();
  private final Map<String, Sum> byCurrency = new HashMap<>();
  private final List<String> warnings;
  private final Occurrences doubtful = new Occurrences();
  private final Occurrences summaries = new Occurrences();
  private final BitSet summaryRows = new BitSet();
  final Doubts doubts = new Doubts();
  private boolean sawUnidentified;
  private @Nullable Summary summary;
  private @Nullable Row above;
  private @Nullable Columns aboveColumns;
  private int rowsSinceTotal;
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

  /** Takes the next row. */
  void take(Row row, Columns columns, Entry entry) {
    TotalLook look = look(row, columns);
    BigDecimal amount = entry.amount();
    if (!look.mayBeTotal() || amount == null) {
      add(row, columns, entry);
      return;
    }
    boolean labelled = look != TotalLook.POSSIBLE;
    Sum inCurrency = sumFor(entry.currency(), amount, labelled);
    // One row with the same amount is too little to go by, where the label may be a company.
    boolean enoughRows =
        rows
            > (look == TotalLook.CERTAIN
                    || (columns.identifiesRows() && (labelled || entry.companyId().isEmpty()))
                ? 0
                : 1);
    if (!enoughRows || !(inCurrency.explains(amount, labelled) || all.explains(amount, labelled))) {
      Stated stated = new Stated(row.line, amount, inCurrency.value, entry.currency());
      if (look != TotalLook.CERTAIN) {
        boolean unchecked =
            unreadableAmounts && TotalLabel.of(row.cell(columns.company)) == TotalLabel.PLAIN;
        doubts.uncheckedTotal.set(row.position, unchecked);
        boolean alone = rows == 0 && !entry.companyId().isEmpty();
        add(row, columns, entry);
        ifLast = look == TotalLook.LIKELY && !alone && !unchecked ? stated : null;
        return;
      }
      if (rows == 0) {
        aboveRows = stated;
      } else {
        disagree(stated);
      }
    }
    String name = row.cell(columns.company);
    if (look != TotalLook.CERTAIN
        && !name.isEmpty()
        && (!labelled || TotalLabel.of(name) == TotalLabel.NONE)) {
      doubtful.add(row.line, name);
    }
    all.markTotal();
    inCurrency.markTotal();
    positions.set(row.position);
    rowsSinceTotal = 0;
    doubts.belowTotal.clear();
  }

  /** A total may name its currency in its label only. */
  private Sum sumFor(String currency, BigDecimal total, boolean labelled) {
    Sum named = byCurrency.get(currency);
    return named != null
        ? named
        : byCurrency.values().stream()
            .filter(sum -> labelled && sum.explains(total, false))
            .findFirst()
            .orElse(all);
  }

  /** What the row's own looks leave open, the entry above it may settle. */
  private TotalLook look(Row row, Columns columns) {
    TotalLook look = TotalLook.of(row, columns);
    Row last = above;
    if (look == TotalLook.ENTRY || last == null) {
      return look;
    }
    if (TotalLabel.repeats(row.cell(columns.company), last.cell(columns.company))
        || TotalLabel.repeats(row.cell(columns.number), last.cell(columns.number))) {
      return TotalLook.CERTAIN;
    }
    String name = row.cell(columns.company);
    boolean sameName = name.equals(last.cell(columns.company));
    if (look == TotalLook.LIKELY
        && repeatsAmount(last, row, columns)
        && !sameName
        && !name.isEmpty()
        && TotalLabel.of(name) == TotalLabel.NONE) {
      return TotalLook.ENTRY;
    }
    // A subtotal may be no more than the company's name again.
    boolean sameCompany =
        look == TotalLook.UNLIKELY
            && sameName
            && !TotalLook.isIdentified(row, columns)
            && TotalLook.isIdentified(last, columns)
            && rowsSinceTotal > (doubtful.count() > 0 ? 0 : 1)
            && all.atLastTotal.compareTo(all.atNewCompany) == 0;
    return sameCompany ? TotalLook.POSSIBLE : look;
  }

  /** The same amount as above is no sign of a total, where the company is another. */
  private static boolean repeatsAmount(Row last, Row row, Columns columns) {
    return row.cell(columns.moneyColumn(row)).equals(last.cell(columns.moneyColumn(last)));
  }

  /** Among rows that all have a number or a date, one with neither may be no payment. */
  private void watchUnidentified(Row row, Columns columns, Entry entry) {
    if (TotalLook.isIdentified(row, columns) || !columns.identifiesRows()) {
      doubts.belowTotal.clear();
      return;
    }
    if (!doubts.belowTotal.isEmpty() || (rows > 0 && rowsSinceTotal == 0 && !sawUnidentified)) {
      doubts.belowTotal.set(row.position);
    } else if (!sawUnidentified
        && rows > 1
        && entry.problem() == null
        && TotalLabel.of(row.cell(columns.company)) != TotalLabel.MENTION
        && isClose(entry.money(), all.value)) {
      doubts.likeTotal.set(row.position);
    }
    sawUnidentified = true;
  }

  /** Sums by company below a total or a new header would count the rows above them twice. */
  private void findSummary(Row row, Columns columns) {
    if (TotalLook.isIdentified(row, columns)) {
      summary = null;
    } else if (above != null
        && aboveColumns != null
        && TotalLook.isIdentified(above, aboveColumns)
        && (rowsSinceTotal == 0 || columns != aboveColumns)) {
      summary = new Summary(row, all.value);
      summaryRows.clear();
    }
    summaryRows.set(row.position);
  }

  private void endSummary(Row row, Columns columns) {
    Summary open = summary;
    if (open != null
        && row.position > open.first.position
        && open.sumAbove.signum() != 0
        && isClose(all.value.subtract(open.sumAbove), open.sumAbove)) {
      summaryRows.stream().forEach(positions::set);
      summaries.add(open.first.line, open.first.cell(columns.company));
      all.starts.add(open.sumAbove);
      summary = null;
    }
  }

  private void add(Row row, Columns columns, Entry entry) {
    findSummary(row, columns);
    watchUnidentified(row, columns, entry);
    above = row;
    aboveColumns = columns;
    rows++;
    rowsSinceTotal++;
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
    endSummary(row, columns);
  }

  /** After the last row: the positions of the totals. */
  BitSet finish() {
    if (ifLast != null) {
      throw mismatch(ifLast);
    }
    if (aboveRows != null && !isClose(aboveRows.total, all.value)) {
      disagree(new Stated(aboveRows.line, aboveRows.total, all.value, aboveRows.currency));
    }
    doubtful.warn(warnings, place, "is taken for a total, since it equals the rows above it.");
    summaries.warn(warnings, place, "starts a summary of the rows above it, which is not read.");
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
