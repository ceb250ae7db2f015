package invoiceaggregator.input;

import java.util.List;

/** Counts the rows that have some trait, and keeps the first as an example. */
final class Occurrences {
  private int count;
  private int line;
  private String example = "";

  void add(int line, String text) {
    if (count++ == 0) {
      this.line = line;
      example = Cells.quote(text);
    }
  }

  int count() {
    return count;
  }

  int line() {
    return line;
  }

  String example() {
    return example;
  }

  /** Adds a warning that starts with the example, if there is one. */
  void warn(List<String> warnings, Place place, String text) {
    if (count > 0) {
      String more = count == 1 ? "" : " (and " + (count - 1) + " more)";
      warnings.add(place.say(line, example + more + " " + text));
    }
  }
}
