package invoiceaggregator.operations;

import invoiceaggregator.model.InvoiceNumbers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Counts a file's companies, and finds the names that differ only in case or spacing. */
final class CheckCompanies {
  private static final int MAX_BYTES = 100_000_000;
  private static final int BYTES_PER_NAME = 90;
  private static final int SETS_SHOWN = 20;
  private static final int SPELLINGS_SHOWN = 5;

  private final Set<String> names = new HashSet<>();
  private long bytes;

  void add(String name) {
    if (bytes <= MAX_BYTES && names.add(name)) {
      bytes += BYTES_PER_NAME + 2L * name.length();
    }
  }

  int count() {
    return names.size();
  }

  List<String> warnings() {
    // Sorting needs no second copy of every name, as grouping would.
    List<String> sorted = new ArrayList<>(names);
    sorted.sort(
        ((Comparator<String>) CheckCompanies::compareLetters)
            .thenComparing(Comparator.naturalOrder()));
    List<String> warnings = new ArrayList<>();
    int sets = 0;
    int from = 0;
    for (int to = 1; to <= sorted.size(); to++) {
      if (to < sorted.size() && compareLetters(sorted.get(from), sorted.get(to)) == 0) {
        continue;
      }
      if (to - from > 1 && sets++ < SETS_SHOWN) {
        String spellings =
            String.join("\" and \"", sorted.subList(from, Math.min(to, from + SPELLINGS_SHOWN)));
        warnings.add(
            "\""
                + spellings
                + "\" differ only in case or spacing, and are grouped apart. To join them, list them in the invoices.company.aliases file.");
      }
      from = to;
    }
    if (sets > SETS_SHOWN) {
      warnings.add((sets - SETS_SHOWN) + " more companies have such spellings.");
    }
    if (bytes > MAX_BYTES) {
      warnings.add("there are too many companies to count; the figure covers the first ones.");
    }
    return warnings;
  }

  private static int compareLetters(String one, String other) {
    int i = skipSpaces(one, 0);
    int j = skipSpaces(other, 0);
    while (i < one.length() && j < other.length()) {
      int difference =
          Character.toUpperCase(one.charAt(i)) - Character.toUpperCase(other.charAt(j));
      if (difference != 0) {
        return difference;
      }
      i = skipSpaces(one, i + 1);
      j = skipSpaces(other, j + 1);
    }
    return Boolean.compare(i < one.length(), j < other.length());
  }

  private static int skipSpaces(String name, int from) {
    int at = from;
    while (at < name.length() && InvoiceNumbers.isSpacing(name.charAt(at))) {
      at++;
    }
    return at;
  }
}
