package invoiceaggregator.input;

import java.text.ParsePosition;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the dates of one table, with what the settings and a DATEV header say about them. */
final class Dates {
  /** What a batch's dates show about the order of day and month. */
  enum Order {
    DAY_FIRST,
    MONTH_FIRST,
    UNKNOWN,
    MIXED
  }

  private final @Nullable DateTimeFormatter format;
  private final Order orderOfFormat;
  private final @Nullable LocalDate fiscalYearStart;
  private final Memo<DateText> readings = new Memo<>(this::parse);

  /** With a {@code fiscalYearStart}, dates may be written without their year, as in DATEV files. */
  Dates(InputSettings settings, @Nullable LocalDate fiscalYearStart) {
    String pattern = settings.dateFormat();
    this.format = pattern == null ? null : formatter(pattern);
    this.orderOfFormat =
        pattern == null || pattern.startsWith("y") || pattern.startsWith("u")
            ? Order.UNKNOWN
            : pattern.indexOf('d') < pattern.indexOf('M') ? Order.DAY_FIRST : Order.MONTH_FIRST;
    this.fiscalYearStart = fiscalYearStart;
  }

  /** Null if the text is no pattern for a date. */
  static @Nullable DateTimeFormatter formatter(String pattern) {
    if (!pattern.contains("d") || !pattern.contains("M") || pattern.contains("Y")) {
      return null;
    }
    try {
      return new DateTimeFormatterBuilder()
          .parseCaseInsensitive()
          .appendPattern(pattern)
          .parseDefaulting(ChronoField.ERA, 1)
          .toFormatter(Locale.ENGLISH)
          .withResolverStyle(ResolverStyle.STRICT);
    } catch (IllegalArgumentException e) {
      return null;
    }
  }

  DateText read(String text) {
    return readings.get(text);
  }

  /** The date as {@code yyyy-MM-dd}, as typed if it stays ambiguous, or null if it is none. */
  @Nullable String resolve(String text, Order order) {
    DateText date = read(text);
    if (!date.isAmbiguous()) {
      return date.dayFirst() != null ? date.dayFirst() : date.monthFirst();
    }
    return switch (order) {
      case DAY_FIRST -> date.dayFirst();
      case MONTH_FIRST -> date.monthFirst();
      case UNKNOWN -> date.dotted() ? date.dayFirst() : text;
      case MIXED -> text;
    };
  }

  private DateText parse(String text) {
    if (fiscalYearStart != null
        && (text.length() == 3 || text.length() == 4)
        && Cells.isDigits(text)) {
      int day = Integer.parseInt(text) / 100;
      int month = Integer.parseInt(text) % 100;
      boolean nextYear =
          month * 100 + day
              < fiscalYearStart.getMonthValue() * 100 + fiscalYearStart.getDayOfMonth();
      String date = DateText.iso(fiscalYearStart.getYear() + (nextYear ? 1 : 0), month, day);
      return DateText.certain(date);
    }
    if (format != null && format.parseUnresolved(text, new ParsePosition(0)) != null) {
      try {
        return DateText.of(LocalDate.parse(text, format));
      } catch (DateTimeParseException e) {
        // A re-save changes the spelling, so the usual ones are still read, in the format's order.
      }
    }
    DateText date = DateText.parse(text);
    if (orderOfFormat == Order.UNKNOWN) {
      return date;
    }
    String meant = orderOfFormat == Order.DAY_FIRST ? date.dayFirst() : date.monthFirst();
    return DateText.certain(meant);
  }
}
