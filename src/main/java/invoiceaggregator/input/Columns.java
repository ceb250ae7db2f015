package invoiceaggregator.input;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Which column of a table holds each field. */
final class Columns {
  private static final int NAMES_IN_MESSAGE = 40;

  /**
   * Unique even without case: a repeat is numbered, and an unnamed column is named by its place.
   */
  final List<String> names;

  /** Each is -1 if the table has no such column. */
  final int company;

  final int amount;
  final int credit;
  final int number;
  final int currency;
  final int date;
  final int scope;
  final int debitCredit;

  /** Says "Invoice" or "Credit note", but does not sign the amount. */
  final int kind;

  /** The currency mark in the amount's heading. */
  final @Nullable String headingCurrency;

  private final Place place;
  private final int line;
  private final List<String> headings;
  private final Map<Field, List<Integer>> chosen = new EnumMap<>(Field.class);

  /** Throws {@link BadBatchException} if a column is missing or two are equally likely. */
  Columns(Place place, int line, List<String> headings, InputSettings settings) {
    this.place = place;
    this.line = line;
    this.headings = headings;
    names = Headings.unique(headings);
    company = choose(Field.COMPANY, settings);
    amount = choose(Field.AMOUNT, settings);
    headingCurrency = nameOf(amount).currency();
    credit =
        nameOf(amount).saysDebit() || settings.column(Field.CREDIT) != null
            ? choose(Field.CREDIT, settings)
            : -1;
    number = choose(Field.NUMBER, settings);
    currency = choose(Field.CURRENCY, settings);
    date = choose(Field.DATE, settings);
    scope = choose(Field.SCOPE, settings);
    debitCredit = credit < 0 ? choose(Field.DEBIT_CREDIT, settings) : -1;
    boolean signedElsewhere =
        debitCredit >= 0 || credit >= 0 || settings.column(Field.DEBIT_CREDIT) != null;
    kind =
        signedElsewhere
            ? -1
            : IntStream.range(0, headings.size())
                .filter(i -> nameOf(i).saysKind())
                .findFirst()
                .orElse(-1);
    if (currency >= 0
        && nameOf(amount).saysLocalAmount()
        && settings.column(Field.CURRENCY) == null) {
      throw ask(
          Cells.quote(names.get(amount))
              + " may not be in the currency that "
              + Cells.quote(names.get(currency))
              + " names.",
          Field.CURRENCY,
          "NAME or " + Field.CURRENCY.setting() + "=" + InputSettings.NO_COLUMN);
    }
  }

  private int choose(Field field, InputSettings settings) {
    List<Integer> found = new ArrayList<>(Headings.candidates(field, headings, settings));
    String wanted = settings.column(field);
    if (found.isEmpty()) {
      if (wanted != null && !Headings.isSwitchedOff(field, wanted)) {
        throw ask(
            field.setting() + " names the column " + Cells.quote(wanted) + ", which is not there.",
            field,
            "NAME");
      }
      if (field.isRequired()) {
        boolean neither =
            field == Field.COMPANY
                && Headings.candidates(Field.AMOUNT, headings, settings).isEmpty();
        throw ask(
            "no column was found for the " + field.words + (neither ? " or the amount." : "."),
            field,
            neither ? "NAME and " + Field.AMOUNT.setting() + "=NAME" : "NAME");
      }
      return -1;
    }
    if (wanted == null && field == Field.COMPANY) {
      // Beside "Supplier Name", "Supplier" is its code.
      List<String> keys = found.stream().map(column -> nameOf(column).key()).toList();
      found.removeIf(
          column ->
              keys.contains(nameOf(column).key() + "name")
                  || keys.contains(nameOf(column).key() + "name1"));
    }
    if (wanted == null && field == Field.AMOUNT && !nameOf(found.get(0)).saysAmount()) {
      // A "Total" does not win over an amount just because that has an unusual name.
      IntStream.range(0, names.size())
          .filter(
              i ->
                  !found.contains(i)
                      && (nameOf(i).saysAmount() || nameOf(i).saysDebit())
                      && !headings.get(i).contains("."))
          .forEach(found::add);
    }
    chosen.put(field, found);
    for (int column : found) {
      if (!headings.get(column).equalsIgnoreCase(headings.get(found.get(0)))) {
        throw equallyLikely(field, found);
      }
    }
    return found.get(0);
  }

  private ColumnName nameOf(int column) {
    return ColumnName.of(headings.get(column));
  }

  /** Whether a field's column is there twice under one name. */
  boolean hasRepeats() {
    return chosen.values().stream().anyMatch(columns -> columns.size() > 1);
  }

  /** A repeated column leaves no doubt as long as both hold the same. */
  void requireRepeatsAgree(Row row) {
    chosen.forEach(
        (field, columns) -> {
          if (columns.stream().map(row::cell).distinct().count() > 1) {
            throw equallyLikely(field, columns);
          }
        });
  }

  private BadBatchException equallyLikely(Field field, List<Integer> columns) {
    String choices =
        columns.stream()
            .limit(NAMES_IN_MESSAGE)
            .map(names::get)
            .map(Cells::quote)
            .collect(Collectors.joining(" or "));
    String values =
        columns.stream()
            .limit(4)
            .map(names::get)
            .collect(Collectors.joining(" or " + field.setting() + "="));
    return ask("the " + field.words + " could be in " + choices + ".", field, values);
  }

  /** A message that lists the columns and gives the setting that names one. */
  BadBatchException ask(String cause, Field field, String value) {
    String list =
        names.stream().limit(NAMES_IN_MESSAGE).map(Cells::quote).collect(Collectors.joining(", "));
    String more =
        names.size() > NAMES_IN_MESSAGE
            ? " and " + (names.size() - NAMES_IN_MESSAGE) + " more"
            : "";
    return place.bad(
        line,
        cause
            + (names.isEmpty() ? "" : " The columns are " + list + more + ".")
            + " Set "
            + field.setting()
            + "="
            + value);
  }

  /** The column with a row's money: that of the credits if only it is filled. */
  int moneyColumn(Row row) {
    return credit >= 0
            && !isNothing(row, credit)
            && (isNothing(row, amount) || row.amount(credit) == null)
        ? credit
        : amount;
  }

  /** A row's amount as written, less its credit. */
  @Nullable Amount money(Row row) {
    if (credit < 0 || isNothing(row, credit)) {
      return row.amount(amount);
    }
    Amount debited = isNothing(row, amount) ? Amount.ZERO : row.amount(amount);
    Amount credited = row.amount(credit);
    return debited == null || credited == null ? null : debited.minus(credited);
  }

  private static boolean isNothing(Row row, int column) {
    Amount written = row.amount(column);
    return written == null
        ? row.cell(column).isEmpty() || row.cell(column).equals("-")
        : written.signum() == 0;
  }

  boolean isUnnamed(int column) {
    return column >= headings.size() || headings.get(column).isEmpty();
  }

  /** Whether rows can have a number or a date. */
  boolean identifiesRows() {
    return number >= 0 || date >= 0;
  }

  /** The chosen columns by the fields' own names. */
  Map<String, String> byField() {
    Map<String, String> columns = new LinkedHashMap<>();
    chosen.forEach((field, found) -> columns.put(field.ownName, names.get(found.get(0))));
    return columns;
  }
}
