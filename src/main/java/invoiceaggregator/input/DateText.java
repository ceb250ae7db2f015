package invoiceaggregator.input;

import java.time.LocalDate;
import java.time.Month;
import java.time.Year;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The text of a date, read both ways, since only the whole batch can say which is meant.
 *
 * @param dayFirst as {@code yyyy-MM-dd} if the day comes before the month; null if it cannot
 * @param monthFirst likewise if the month comes first
 * @param dotted whether it is written as 1.2.2026, which has the day first by custom
 */
record DateText(@Nullable String dayFirst, @Nullable String monthFirst, boolean dotted) {
  static final LocalDate SERIAL_DAY_ZERO = LocalDate.of(1899, 12, 30);
  static final DateText UNREADABLE = new DateText(null, null, false);

  private static final int LONGEST = 60;
  private static final List<String> MONTHS =
      List.of(
          "january januar janvier janner",
          "february februar fevrier",
          "march marz maerz mrz mars",
          "april avril",
          "may mai",
          "june juni juin",
          "july juli juillet",
          "august aout",
          "september septembre",
          "october oktober octobre",
          "november novembre",
          "december dezember decembre");

  static DateText of(LocalDate date) {
    return certain(iso(date.getYear(), date.getMonthValue(), date.getDayOfMonth()));
  }

  static DateText certain(@Nullable String date) {
    return new DateText(date, date, false);
  }

  boolean isReadable() {
    return dayFirst != null || monthFirst != null;
  }

  boolean isAmbiguous() {
    return dayFirst != null && monthFirst != null && !dayFirst.equals(monthFirst);
  }

  /** Reads the first three parts of the text. A weekday before and a time after are ignored. */
  static DateText parse(String text) {
    if (text.length() > LONGEST) {
      return UNREADABLE;
    }
    List<String> numbers = new ArrayList<>(3);
    int month = 0;
    int at = 0;
    while (at < text.length() && numbers.size() + Math.min(month, 1) < 3) {
      int from = at;
      if (Cells.isDigit(text.charAt(at))) {
        while (at < text.length() && Cells.isDigit(text.charAt(at))) {
          at++;
        }
        if (text.startsWith(":", at)) {
          break;
        }
        numbers.add(text.substring(from, at));
        if (at - from > 4) {
          return numbers.size() == 1 && month == 0 && from == 0
              ? compact(numbers.get(0))
              : UNREADABLE;
        }
      } else if (Character.isLetter(text.charAt(at))) {
        while (at < text.length()
            && (Character.isLetter(text.charAt(at))
                || Character.getType(text.charAt(at)) == Character.NON_SPACING_MARK)) {
          at++;
        }
        int named = month(String.join("", Cells.words(text.substring(from, at))));
        month = named > 0 ? named : month;
      } else {
        at++;
      }
    }
    if (month > 0 && numbers.size() == 2) {
      boolean yearFirst = numbers.get(0).length() == 4;
      return certain(
          iso(
              year(numbers.get(yearFirst ? 0 : 1)),
              month,
              Integer.parseInt(numbers.get(yearFirst ? 1 : 0))));
    }
    return numbers.size() == 3 ? numeric(numbers, text.lastIndexOf('.', at - 1) >= 0) : UNREADABLE;
  }

  private static DateText numeric(List<String> numbers, boolean dotted) {
    int first = Integer.parseInt(numbers.get(0));
    int second = Integer.parseInt(numbers.get(1));
    if (numbers.get(0).length() == 4) {
      return certain(iso(first, second, Integer.parseInt(numbers.get(2))));
    }
    int year = year(numbers.get(2));
    return new DateText(iso(year, second, first), iso(year, first, second), dotted);
  }

  /** A spreadsheet's serial day, or digits with no separators. */
  private static DateText compact(String digits) {
    if (digits.length() == 5) {
      int serial = Integer.parseInt(digits);
      return serial > 30_000 && serial < 70_000 ? of(SERIAL_DAY_ZERO.plusDays(serial)) : UNREADABLE;
    }
    if (digits.length() != 8 && digits.length() != 12 && digits.length() != 14) {
      return UNREADABLE;
    }
    DateText yearFirst =
        numeric(
            List.of(digits.substring(0, 4), digits.substring(4, 6), digits.substring(6, 8)), false);
    return yearFirst.isReadable()
        ? yearFirst
        : numeric(
            List.of(digits.substring(0, 2), digits.substring(2, 4), digits.substring(4, 8)), false);
  }

  /** The month, from 1, that a lower-case word names or abbreviates; or 0. */
  static int month(String word) {
    int found = 0;
    for (int i = 0; i < MONTHS.size() && word.length() >= 3; i++) {
      if (MONTHS.get(i).startsWith(word) || MONTHS.get(i).contains(" " + word)) {
        if (found > 0) {
          return 0;
        }
        found = i + 1;
      }
    }
    return found;
  }

  private static int year(String digits) {
    int year = Integer.parseInt(digits);
    return digits.length() != 2 ? year : year + (year < 70 ? 2000 : 1900);
  }

  static @Nullable String iso(int year, int month, int day) {
    boolean valid =
        year >= 1900
            && year < 2200
            && month >= 1
            && month <= 12
            && day >= 1
            && day <= Month.of(month).length(Year.isLeap(year));
    return valid ? LocalDate.of(year, month, day).toString() : null;
  }
}
