package invoiceaggregator.ingest;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** The table of docs/duplicates.md, done the slow way and with none of the product's code. */
final class NaiveRules {
  /** Blank is missing. An amount of zero stands for one that cannot be read. */
  record Row(
      String scope,
      String company,
      String number,
      int amount,
      String date,
      String currency,
      String note) {
    boolean numbered() {
      return !number.isEmpty() && !number.contains("E+");
    }

    boolean sameCompany(Row other) {
      return scope.equals(other.scope) && company.equalsIgnoreCase(other.company);
    }

    boolean sameInvoice(Row other) {
      return numbered()
          && other.numbered()
          && sameCompany(other)
          && plain(number).equals(plain(other.number));
    }

    boolean agrees(Row other) {
      return amount == other.amount
          && (date.isEmpty() || other.date.isEmpty() || date.equals(other.date))
          && (currency.equals("XXX")
              || other.currency.equals("XXX")
              || currency.equals(other.currency));
    }

    private static String plain(String number) {
      return number.replace(" ", "").replaceFirst("^0+", "").toUpperCase(Locale.ROOT);
    }
  }

  private static final class Seen {
    final Row row;
    final List<Row> bytes;
    final int place;
    String state;

    Seen(Row row, List<Row> bytes, int place) {
      this.row = row;
      this.bytes = bytes;
      this.place = place;
    }

    boolean accepted() {
      return state.equals("counted") || state.equals("held");
    }
  }

  /** How often each rule decided, by its number. */
  final int[] uses = new int[8];

  private final List<Seen> seen = new ArrayList<>();

  List<String> states() {
    return seen.stream().map(entry -> entry.state).toList();
  }

  void read(List<Row> batch) {
    List<Seen> sameBytes = seen.stream().filter(entry -> entry.bytes.equals(batch)).toList();
    List<Seen> others = seen.stream().filter(entry -> !entry.bytes.equals(batch)).toList();
    Set<Seen> usedUp = new HashSet<>();
    for (int place = 0; place < batch.size(); place++) {
      Seen entry = new Seen(batch.get(place), batch, place);
      entry.state = entry.row.amount == 0 ? "rejected" : judge(entry, sameBytes, others, usedUp);
      seen.add(entry);
    }
  }

  private String judge(Seen entry, List<Seen> sameBytes, List<Seen> others, Set<Seen> usedUp) {
    Row row = entry.row;
    if (sameBytes.stream().anyMatch(before -> before.place == entry.place && before.accepted())) {
      return by(1, "duplicate");
    }
    if (!row.numbered() && row.date.isEmpty()) {
      return by(2, "counted");
    }
    if (answers(row, others, usedUp, row::sameInvoice)) {
      return by(3, "duplicate");
    }
    Predicate<Row> dated =
        other -> !row.date.isEmpty() && !other.date.isEmpty() && row.sameCompany(other);
    if (answers(row, others, usedUp, dated.and(other -> !other.numbered()))
        || (!row.numbered() && answers(row, others, usedUp, dated))) {
      return by(4, "held");
    }
    if (row.numbered() && entry.bytes.subList(0, entry.place).contains(row)) {
      return by(5, "held");
    }
    if (!replacesRejected(row, others)
        && others.stream()
            .anyMatch(
                e -> e.accepted() && row.sameInvoice(e.row) && e.row.amount * row.amount > 0)) {
      return by(6, "held");
    }
    return by(7, "counted");
  }

  private String by(int rule, String state) {
    uses[rule]++;
    return state;
  }

  /** Uses up an agreeing entry: the first with the very same date and currency, or the first. */
  private static boolean answers(
      Row row, List<Seen> others, Set<Seen> usedUp, Predicate<Row> fits) {
    List<Seen> agreeing =
        others.stream()
            .filter(
                e -> e.accepted() && !usedUp.contains(e) && fits.test(e.row) && row.agrees(e.row))
            .toList();
    return agreeing.stream()
        .filter(e -> e.row.date.equals(row.date) && e.row.currency.equals(row.currency))
        .findFirst()
        .or(() -> agreeing.stream().findFirst())
        .map(usedUp::add)
        .isPresent();
  }

  private static boolean replacesRejected(Row row, List<Seen> others) {
    List<Seen> rejected =
        others.stream().filter(e -> e.state.equals("rejected") && row.sameInvoice(e.row)).toList();
    rejected.stream()
        .filter(copy -> copy.row.equals(rejected.get(0).row))
        .forEach(copy -> copy.state = "skipped");
    return !rejected.isEmpty();
  }
}
