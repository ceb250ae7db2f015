package invoiceaggregator.input;

import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is wrong with the current row. */
final class RowFaults {
  /** The columns whose text is kept among the attributes, since it could not be read. */
  final BitSet unread = new BitSet();

  private final Columns columns;
  private final List<String> problems = new ArrayList<>();

  RowFaults(Columns columns) {
    this.columns = columns;
  }

  void clear() {
    problems.clear();
    unread.clear();
  }

  boolean isEmpty() {
    return problems.isEmpty();
  }

  @Nullable String describe() {
    return isEmpty() ? null : String.join("; ", problems);
  }

  void add(String problem) {
    problems.add(problem);
  }

  void refuse(Row row, int column, Field field, String why) {
    unread.set(column);
    problems.add(
        "the " + field.words + " " + Cells.quote(row.cell(column)) + in(column, field) + " " + why);
  }

  String in(int column, Field field) {
    String name = columns.names.get(column);
    return name.equalsIgnoreCase(field.ownName) ? "" : " in " + Cells.quote(name);
  }

  static String charsetHint(Charset charset) {
    return " (the file was read as "
        + charset
        + "; if that is wrong, set invoices.input.charset=windows-1252 or whatever it is in)";
  }
}
