package invoiceaggregator.input;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** How much a cell reads like the label of a total row. */
enum TotalLabel {
  NONE,
  /** Has the word, as "Total Print Ltd" does. */
  MENTION,
  /** Starts like one, as both "Total paid to hospitals" and "Total Recruitment" do. */
  LEADING,
  /** Ends like one, as a spreadsheet's subtotal "Acme Total" does. */
  TRAILING,
  /** Has no word that a company's name would need, as in "Grand total for May". */
  PLAIN;

  private static final int LONGEST = 200;
  private static final List<String> TOTALS =
      List.of(
          "total",
          "totals",
          "totaux",
          "totaal",
          "totale",
          "subtotal",
          "sum",
          "summe",
          "summen",
          "somme",
          "gesamt",
          "gesamtsumme",
          "gesamtbetrag",
          "gesamtergebnis",
          "ergebnis",
          "endsumme",
          "zwischensumme",
          "insgesamt");
  private static final List<String> OPENERS = List.of("grand", "sub", "sous", "report", "overall");
  private static final Set<String> FILLERS =
      Set.of(
          "for",
          "of",
          "all",
          "the",
          "in",
          "to",
          "over",
          "above",
          "amount",
          "value",
          "net",
          "gross",
          "due",
          "paid",
          "payable",
          "payments",
          "spend",
          "expenditure",
          "invoices",
          "transactions",
          "suppliers",
          "month",
          "monthly",
          "period",
          "year",
          "page",
          "general",
          "ht",
          "ttc",
          "netto",
          "brutto",
          "montant",
          "gbp",
          "eur",
          "usd",
          "chf");

  /** "Total Print Ltd" is a company, which "Total for Print Ltd" is not. */
  private static final Pattern NO_COMPANY =
      Pattern.compile(
          "(?iu)(totals? (for|of|paid|pour|du)|sub-? ?total|sous-total|(zwischen|gesamt)?summe)\\b|total ?:");

  /** SAP marks its totals with stars. */
  private static final Pattern STARS = Pattern.compile("\\*{1,4}( .*)?");

  private static final Set<String> LEGAL_FORMS =
      Set.of(
          "ltd", "limited", "plc", "llp", "llc", "inc", "co", "gmbh", "ag", "kg", "sa", "sas",
          "sarl", "se", "bv", "nv");

  static TotalLabel of(String cell) {
    if (cell.startsWith("*") && !mentionsTotal(cell) && STARS.matcher(cell).matches()) {
      return LEADING;
    }
    if (cell.length() > LONGEST || !mentionsTotal(cell)) {
      return NONE;
    }
    List<String> words = Cells.words(cell);
    if (words.stream().noneMatch(TOTALS::contains)) {
      return NONE;
    }
    if (words.stream().allMatch(TotalLabel::isLabelWord)) {
      return PLAIN;
    }
    String last = words.get(words.size() - 1);
    if (TOTALS.contains(last)) {
      return TRAILING;
    }
    return (TOTALS.contains(words.get(0)) || OPENERS.contains(words.get(0)))
            && (words.stream().noneMatch(LEGAL_FORMS::contains)
                || NO_COMPANY.matcher(cell).lookingAt())
        ? LEADING
        : MENTION;
  }

  /** Whether a cell is the one above it with a label added, as "Acme Total" is below "Acme". */
  static boolean repeats(String cell, String above) {
    int at = above.isEmpty() || cell.length() > LONGEST ? -1 : cell.indexOf(above);
    return at >= 0
        && of(above) == NONE
        && of(cell.substring(0, at) + " " + cell.substring(at + above.length())) == PLAIN;
  }

  /** A quick test that spares most cells the rest. */
  private static boolean mentionsTotal(String cell) {
    String lower = cell.toLowerCase(Locale.ROOT);
    return lower.contains("tota")
        || lower.contains("sum")
        || lower.contains("somme")
        || lower.contains("gesamt")
        || lower.contains("ergebnis");
  }

  private static boolean isLabelWord(String word) {
    return TOTALS.contains(word)
        || OPENERS.contains(word)
        || FILLERS.contains(word)
        || Cells.isDigit(word.charAt(0))
        || DateText.month(word) > 0;
  }
}
