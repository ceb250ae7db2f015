package invoiceaggregator.operations;

import invoiceaggregator.model.Entry;
import invoiceaggregator.model.Money;
import invoiceaggregator.model.PlainText;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** A {@link Check} for people. A file's text is never passed to the terminal as it is. */
public final class CheckText {
  private static final int CELL_WIDTH = 40;
  private static final int AMOUNT_COLUMN = 4;

  private CheckText() {}

  public static void print(Check check, PrintWriter out) {
    StringJoiner columns = new StringJoiner(", ").setEmptyValue("none");
    check.survey.columns().forEach((field, name) -> columns.add(field + " = \"" + name + "\""));
    out.println("File       " + PlainText.of(check.name));
    out.println("Format     " + PlainText.of(check.survey.description()));
    out.println("Columns    " + PlainText.of(columns.toString()));
    out.println("Entries    " + check.totals.count());
    out.println("Companies  " + check.companies.count());
    out.println("Totals     " + (check.totals.count() == 0 ? "none" : check.totals));
    if (check.totals.byCurrency().containsKey(Money.NO_CURRENCY)) {
      out.println("           XXX means no currency. To name one, set invoices.input.currency.");
    }
    out.println("Problems   " + (check.problems() == 0 ? "none" : check.problems()));
    if (!check.firstEntries.isEmpty()) {
      out.println();
      printEntries(check.firstEntries, out);
    }
    if (check.problems() > 0 || !check.warnings().isEmpty()) {
      out.println();
      printFindings(check, out);
    }
  }

  /** Prints the problems and the warnings. */
  public static void printFindings(Check check, PrintWriter out) {
    for (Entry entry : check.firstProblems) {
      String part = entry.part() == null ? "" : " (" + entry.part() + ")";
      String money =
          entry.amount() == null
              ? ""
              : " (" + entry.currency() + " " + entry.amount().toPlainString() + ")";
      out.println(
          PlainText.of(
              "Problem: "
                  + check.name
                  + part
                  + ", line "
                  + entry.line()
                  + ": "
                  + entry.problem()
                  + money));
    }
    if (check.problems() > check.firstProblems.size()) {
      out.println(
          (check.problems() - check.firstProblems.size())
              + " more problems; --json lists them all.");
    }
    check.warnings().forEach(warning -> out.println("Warning: " + PlainText.of(warning)));
  }

  private static void printEntries(List<Entry> entries, PrintWriter out) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("Line", "Company", "Invoice", "Date", "Amount", "Currency"));
    for (Entry entry : entries) {
      rows.add(
          List.of(
              Integer.toString(entry.line()),
              cell(entry.companyId()),
              cell(entry.invoiceId()),
              cell(entry.invoiceDate()),
              entry.money().toPlainString(),
              entry.currency()));
    }
    int[] widths = new int[rows.get(0).size()];
    Arrays.setAll(
        widths, column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0));
    for (List<String> row : rows) {
      StringJoiner line = new StringJoiner("  ");
      for (int column = 0; column < widths.length; column++) {
        String padding = " ".repeat(widths[column] - row.get(column).length());
        line.add(column == AMOUNT_COLUMN ? padding + row.get(column) : row.get(column) + padding);
      }
      out.println(line.toString().stripTrailing());
    }
  }

  private static String cell(@Nullable String text) {
    return text == null ? "" : PlainText.excerpt(text, CELL_WIDTH);
  }
}
