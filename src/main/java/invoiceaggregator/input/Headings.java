package invoiceaggregator.input;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Searches a row of headings for the columns of the fields. */
final class Headings {
  private Headings() {}

  static List<String> unique(List<String> headings) {
    Map<String, Integer> uses = new HashMap<>();
    List<String> names = new ArrayList<>();
    for (String heading : headings) {
      String base = heading.isEmpty() ? unnamed(names.size()) : heading;
      String name = base;
      for (int use = uses.merge(base.toLowerCase(Locale.ROOT), 1, Integer::sum); use > 1; ) {
        name = base + " (" + use + ")";
        use = uses.putIfAbsent(name.toLowerCase(Locale.ROOT), 1) == null ? 0 : use + 1;
      }
      names.add(name);
    }
    return names;
  }

  static String unnamed(int column) {
    return "column " + (column + 1);
  }

  static boolean hasRequired(List<String> headings, InputSettings settings) {
    return !candidates(Field.COMPANY, headings, settings).isEmpty()
        && !candidates(Field.AMOUNT, headings, settings).isEmpty();
  }

  static int fieldsFound(List<String> headings, InputSettings settings) {
    int found = 0;
    for (Field field : Field.values()) {
      found += candidates(field, headings, settings).isEmpty() ? 0 : 1;
    }
    return found;
  }

  /** The columns that are likeliest to hold a field. */
  static List<Integer> candidates(Field field, List<String> headings, InputSettings settings) {
    String wanted = settings.column(field);
    if (wanted != null) {
      return isSwitchedOff(field, wanted) ? List.of() : named(wanted, headings);
    }
    Set<Integer> taken = new HashSet<>();
    for (Field other : Field.values()) {
      String name = settings.column(other);
      if (name != null && other != Field.SCOPE) {
        taken.addAll(named(name, headings));
      }
    }
    boolean ownNames = field != Field.AMOUNT || usesOwnNames(headings);
    List<Integer> best = new ArrayList<>();
    int bestRank = ColumnName.NO_MATCH;
    for (int i = 0; i < headings.size(); i++) {
      ColumnName name = ColumnName.of(headings.get(i));
      int rank = taken.contains(i) ? ColumnName.NO_MATCH : name.rank(field);
      // "Amount" beside "Net" or "Amount (EUR)" is one money column among several.
      if (rank == ColumnName.OWN_NAME && (!ownNames || name.currency() != null)) {
        rank = 1;
      }
      if (rank < bestRank) {
        best.clear();
        bestRank = rank;
      }
      if (rank == bestRank && rank != ColumnName.NO_MATCH) {
        best.add(i);
      }
    }
    return best;
  }

  private static boolean usesOwnNames(List<String> headings) {
    return headings.contains(Field.AMOUNT.ownName)
        || headings.stream()
            .anyMatch(heading -> ColumnName.of(heading).rank(Field.COMPANY) == ColumnName.OWN_NAME);
  }

  static boolean isSwitchedOff(Field field, String wanted) {
    return !field.isRequired() && wanted.equals(InputSettings.NO_COLUMN);
  }

  /** The column with exactly this name, or else those that differ from it only in spelling. */
  private static List<Integer> named(String wanted, List<String> headings) {
    int exact = unique(headings).indexOf(wanted.strip());
    if (exact >= 0) {
      return List.of(exact);
    }
    ColumnName target = ColumnName.of(wanted);
    List<Integer> alike = new ArrayList<>();
    for (int i = 0; i < headings.size(); i++) {
      ColumnName name = ColumnName.of(headings.get(i));
      if (!headings.get(i).isEmpty()
          && name.key().equals(target.key())
          && (target.currency() == null || target.currency().equals(name.currency()))) {
        alike.add(i);
      }
    }
    return alike;
  }
}
