package invoiceaggregator.input;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the rows of a table, or of a whole batch, show about their {@link Notation}. */
final class Evidence {
  /** A few stray amounts among this many times as many do not put the separator in doubt. */
  private static final int CLEAR_MAJORITY = 10;

  private static final String SET_SEPARATOR =
      "Set invoices.input.decimal-separator=point or invoices.input.decimal-separator=comma";

  private final Occurrences points = new Occurrences();
  private final Occurrences commas = new Occurrences();
  private final Occurrences ambiguousAmounts = new Occurrences();
  private final Occurrences ambiguousDates = new Occurrences();
  private final Occurrences dottedDates = new Occurrences();
  private int wholePounds;
  private boolean dayFirst;
  private boolean monthFirst;
  private boolean signed;
  private int narrowest = Integer.MAX_VALUE;

  void add(Row row, String text, Amount amount, @Nullable String headingCurrency) {
    signed |= amount.signum() < 0;
    if (amount.withComma() == null) {
      points.add(row.line, text);
    } else if (amount.withPoint() == null) {
      commas.add(row.line, text);
    } else if (amount.isAmbiguous()) {
      ambiguousAmounts.add(row.line, text);
      wholePounds += "GBP".equals(headingCurrency) && amount.mayBeWholePounds() ? 1 : 0;
    }
    if (!row.unfinished) {
      narrowest = Math.min(narrowest, row.width);
    }
  }

  void add(Row row, String text, DateText date) {
    dayFirst |= date.monthFirst() == null;
    monthFirst |= date.dayFirst() == null;
    if (date.isAmbiguous()) {
      (date.dotted() ? dottedDates : ambiguousDates).add(row.line, text);
    }
  }

  /** Adds what another table shows. */
  void add(Evidence table) {
    dayFirst |= table.dayFirst;
    monthFirst |= table.monthFirst;
    if (table.points.count() > 0) {
      points.add(0, "");
    }
    if (table.commas.count() > 0) {
      commas.add(0, "");
    }
  }

  /** The tables of an archive may come from different senders, so a table's own rows go first. */
  Notation decide(Evidence batch, InputSettings settings, Place place, List<String> warnings) {
    Amount.Separator separator = settings.decimalSeparator();
    Dates.Order order = (dayFirst || monthFirst ? this : batch).order();
    String kept =
        "could have the day or the month first, and is kept as typed. Set invoices.input.date-format=dd/MM/yyyy or invoices.input.date-format=MM/dd/yyyy";
    if (order == Dates.Order.UNKNOWN || order == Dates.Order.MIXED) {
      ambiguousDates.warn(warnings, place, kept);
    }
    if (order == Dates.Order.MIXED) {
      dottedDates.warn(warnings, place, kept);
    }
    return new Notation(
        separator != null ? separator : separator(batch, place), order, narrowest, signed);
  }

  private Dates.Order order() {
    if (dayFirst == monthFirst) {
      return dayFirst ? Dates.Order.MIXED : Dates.Order.UNKNOWN;
    }
    return dayFirst ? Dates.Order.DAY_FIRST : Dates.Order.MONTH_FIRST;
  }

  private Amount.@Nullable Separator separator(Evidence batch, Place place) {
    long more = Math.max(points.count(), commas.count());
    long fewer = Math.min(points.count(), commas.count());
    boolean matters = ambiguousAmounts.count() > 0;
    if (more == 0) {
      if (matters && (batch.points.count() > 0) == (batch.commas.count() > 0)) {
        if (wholePounds == ambiguousAmounts.count()) {
          return Amount.Separator.POINT;
        }
        throw place.bad(
            ambiguousAmounts.line(),
            "the amount "
                + ambiguousAmounts.example()
                + " is ambiguous, and no other amount shows the decimal separator. "
                + SET_SEPARATOR);
      }
      return matters ? batch.majority() : null;
    }
    if (more == fewer || (matters && more < fewer * CLEAR_MAJORITY)) {
      throw place.bad(
          "amounts are written with a decimal point ("
              + points.example()
              + " in line "
              + points.line()
              + ") and with a decimal comma ("
              + commas.example()
              + " in line "
              + commas.line()
              + "). "
              + SET_SEPARATOR);
    }
    return majority();
  }

  private Amount.Separator majority() {
    return points.count() > commas.count() ? Amount.Separator.POINT : Amount.Separator.COMMA;
  }
}
