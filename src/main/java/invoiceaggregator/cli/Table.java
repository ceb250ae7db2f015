package invoiceaggregator.cli;

import invoiceaggregator.model.PlainText;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** Rows of plain text in columns. */
final class Table {
  // One long value pushes its own row out of line, and not all of them.
  private static final int WIDEST_COLUMN = 40;

  private final List<String[]> rows = new ArrayList<>();
  private final Set<Integer> numbers;

  /** The columns with these indexes are aligned to the right. */
  Table(Integer... numbers) {
    this.numbers = Set.of(numbers);
  }

  void add(Object... cells) {
    rows.add(
        Arrays.stream(cells).map(cell -> PlainText.of(cell.toString())).toArray(String[]::new));
  }

  void print(PrintWriter out) {
    Map<Integer, Integer> widths = new HashMap<>();
    for (String[] row : rows) {
      for (int i = 0; i < row.length; i++) {
        widths.merge(i, Math.min(WIDEST_COLUMN, row[i].length()), Math::max);
      }
    }
    for (String[] row : rows) {
      StringJoiner line = new StringJoiner("  ");
      for (int i = 0; i < row.length; i++) {
        String padding = " ".repeat(Math.max(0, widths.getOrDefault(i, 0) - row[i].length()));
        line.add(numbers.contains(i) ? padding + row[i] : row[i] + padding);
      }
      out.println(line.toString().stripTrailing());
    }
  }
}
