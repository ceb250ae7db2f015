package invoiceaggregator.input;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a column's name suggests that it holds.
 *
 * @param key the name without case, accents, spaces, punctuation and currency mark
 * @param currency the currency mark, as in {@code Amount (£)}
 * @param ranks how usual a name it is for each field; lower is more usual
 */
record ColumnName(String key, @Nullable String currency, Map<Field, Integer> ranks) {
  static final int OWN_NAME = 0;
  static final int NO_MATCH = Integer.MAX_VALUE;
  private static final int LOCAL_AMOUNT = 3;
  private static final int INVOICE_REFERENCE = 2;

  private static final int LONGEST = 80;
  private static final int AFTER_PREFIX = 100;
  private static final int CACHED_NAMES = 2 * Limits.NAMES;
  private static final Map<String, ColumnName> CACHE = new ConcurrentHashMap<>();

  private static final String NO = "(number|numbers|num|nbr|no|nr|n|id|nummer|numero)";
  private static final String REF = "(reference|ref|referenz)(no|number)?";
  private static final String OF = "(du|de|dela|des|der|of|d)?";
  private static final String SUPPLIER =
      "(suppliers?|supp|vendor|creditor|seller|lieferant(en)?|kreditor(en)?|rechnungssteller|fournisseur|lifnr)";
  private static final String PAYEE =
      "(payee|merchant|beneficiary|benificiary|recipient|paidto|provider|contractor|(zahlungs)?empfae?nger|begue?nstigter|zahlungspflichtiger|beneficiaire)";
  private static final String COMPANY =
      "(company|customer|client|counterparty|businesspartner|partner|contact|firm(a|en)|unternehmen|kunden?|debitor|geschae?ftspartner|societe|entreprise|tiers)";
  private static final String INVOICE =
      "(purchase|supplier|suppliers|vendor|ap|external)?(invoice|inv|bill|rechnungs?|rechn|re|rg|facture)";
  private static final String TRANSACTION =
      "(ap|internal|unique|our|system|ext|externe)?(transaction|transation|trans|tran|trx|txn|document|doc|beleg|piece)";
  private static final String PAYMENT = "(payment|paid|pay|pymt|zahlungs?|paiement|reglement)";
  private static final String MONEY =
      "amount|amt|value|total|gross|nett?|sum|betrag|summe|umsatz|wert|brutto|netto|montant|ttc|ht|wrbtr";
  private static final String VAGUE_MONEY =
      "spend|spent|cost|expenditure|paid|payments?|price|charge";
  private static final String MONEY_WORDS =
      "ap|gl|invoiced?|inv|line|item|transaction|trans|document|distribution|billing|billed|payable|due|grand|actual|posted|in|of|sterling|pounds|settlement|indoc(ument)?curr(ency)?|over\\d+k?"
          + "|rechnungs?|gesamt|end|zahl|buchungs|beleg|facture|du|de|dela|apayer|regle|paye|inbelegwae?hrung|ohnesollhabenkz"
          + "|(inc|incl|including|inclusiveof|ex|exc|excl|excluding|exclusiveof|before|with|without|inkl|exkl|ohne|mit|hors|of)((ir|non)?recoverable)?(vat|taxes|tax|mwst|ust|tva)";
  private static final String LOCAL_MONEY =
      "(amount|betrag)in(loc(al)?cur(r|rency)?|lc|hauswae?hrung|hw)|dmbtr";
  private static final Pattern DEBITS =
      Pattern.compile(side("debits?|dr|soll|paidout|moneyout|spent|withdrawals?|belastung"));

  /** For each field its usual names, the likeliest first. All plain money names rank alike. */
  private static final Map<Field, List<Pattern>> USUAL =
      Map.of(
          Field.COMPANY,
          patterns(
              named(SUPPLIER),
              named(PAYEE),
              otherwiseNamed("(" + SUPPLIER + "|" + PAYEE + ")"),
              numbered("(" + SUPPLIER + "|" + PAYEE + ")"),
              ".*(supplier|vendor|merchant|payee)name|" + SUPPLIER + "desc(ription)?",
              named(COMPANY) + "|raisonsociale",
              numbered(COMPANY),
              "gegenkonto|compauxnum"),
          Field.AMOUNT,
          patterns(money(MONEY), money(VAGUE_MONEY) + "|" + DEBITS.pattern(), LOCAL_MONEY),
          Field.CREDIT,
          patterns(side("credits?|cr|haben|paidin|moneyin|received|deposits?|gutschrift")),
          Field.NUMBER,
          patterns(
              INVOICE + NO + "|" + NO + OF + "facture|belegfeld1|xblnr",
              INVOICE + REF + "|" + REF + OF + "facture|invoice|rechnung|facture",
              TRANSACTION + NO + "|" + NO + OF + "piece|belnr",
              TRANSACTION + REF + "|transaction|beleg|piece",
              "voucher(" + NO + "|" + REF + ")?",
              PAYMENT + "(" + NO + "|" + REF + ")",
              "(our|internal|unique)?" + REF,
              "id|number|nummer|numero",
              "num"),
          Field.DATE,
          patterns(
              dated("(" + INVOICE + "|issued?|facturation|emission)"),
              "date|datum",
              dated(TRANSACTION) + "|bldat|dateincurred",
              dated(PAYMENT),
              dated(
                      "(posting|pstng|posted|post|gl|accounting|effective|entry|booking|buchungs|comptable|ecriture)")
                  + "|buchungstag|budat",
              dated("(clearance|clearing|cleared)")),
          Field.CURRENCY,
          patterns(
              "(invoice|document|transaction|amount|total|rechnungs|beleg|code)?(currency|curr|ccy|cur|wae?hrung|devise|monnaie)(code|id|iso)?|wkz(umsatz)?|waers"),
          Field.DEBIT_CREDIT,
          patterns(
              "(sollhaben|sh|debit(or)?credit|creditdebit|drcr|crdr|dc)(kennzeichen|kz|kzg|indicator|ind|flag|code|mark)?|sens"));

  /** Names too vague to mean a field when they follow a prefix, as in {@code supplier.id}. */
  private static final Pattern VAGUE = Pattern.compile(NO + "|" + REF + "|value|wert");

  private static final Pattern OTHER_MONEY =
      Pattern.compile(
          "vat|tax|discount|fee|shipping|freight|skonto|rabatt|steuer|mwst|^ust|tva|remise");
  private static final Pattern SAYS_AMOUNT = Pattern.compile("amount|betrag|montant|umsatz");
  private static final Pattern WORD_START = Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})");

  /** Unit4 exports put the name that belongs to "Supplier ID" under "Supplier ID (T)". */
  private static final Pattern TEXT_OF_CODE = Pattern.compile("(?i)(id)? ?\\(T\\)$");

  /** Currency codes that are more often plain words in a heading. */
  private static final Set<String> WORDS = Set.of("all", "std", "top");

  /** The rest of a currency mark, as in "£'s" and "£ p", and what re-saving makes of one. */
  private static final Pattern MARK_DEBRIS =
      Pattern.compile("(?<=£)(['’]?s| ?p)\\b|\\P{ASCII}(?=£)|(?<=\\()[\\p{L}&&\\P{ASCII}](?=\\))");

  private static final Pattern KIND =
      Pattern.compile("(document|doc|transaction|trans|invoice)?type?|belegart");

  private static final Pattern BRACKETS = Pattern.compile("\\([^)]*\\)|\\[[^\\]]*]");
  private static final Pattern SIGN = Pattern.compile("(?<![A-Za-z])[A-Z]{1,2}\\$|[£€$¥₹]");

  private static List<Pattern> patterns(String... regexes) {
    return Arrays.stream(regexes).map(Pattern::compile).toList();
  }

  private static String named(String party) {
    return party + "(name1?)?|(name|nom)" + OF + party;
  }

  private static String otherwiseNamed(String party) {
    String name = "((trading|legal|account|full)name|libelle|raisonsociale)";
    return party + name + "|" + name + OF + party + "|(" + party + "(or)?){2}(name)?";
  }

  private static String side(String names) {
    return "(amount|montant|betrag|umsatz)?(" + names + ")(amount|amt|value|betrag)?";
  }

  private static String numbered(String party) {
    return party
        + "("
        + NO
        + "|code|account("
        + NO
        + ")?|konto)|("
        + NO
        + "|code|compte)"
        + OF
        + party;
  }

  private static String dated(String event) {
    return event + "(date|dt|datum)|date" + OF + event;
  }

  private static String money(String heads) {
    return "(?=.*(" + heads + "))(" + MONEY + "|" + VAGUE_MONEY + "|" + MONEY_WORDS + ")+";
  }

  static ColumnName of(String name) {
    if (name.length() > LONGEST) {
      return new ColumnName(name, null, Map.of());
    }
    if (CACHE.size() > CACHED_NAMES) {
      CACHE.clear();
    }
    return CACHE.computeIfAbsent(name, ColumnName::analyse);
  }

  private static ColumnName analyse(String heading) {
    String name =
        TEXT_OF_CODE.matcher(MARK_DEBRIS.matcher(heading).replaceAll("")).replaceFirst(" name");
    List<String> words =
        new ArrayList<>(Cells.words(WORD_START.matcher(name.replace("#", " no ")).replaceAll(" ")));
    Matcher sign = SIGN.matcher(name);
    String currency = sign.find() ? Currencies.mark(sign.group()) : null;

    for (int i = words.size() - 1; i >= 0; i--) {
      String word = words.get(i);
      String code = word.length() < 3 || WORDS.contains(word) ? null : Currencies.mark(word);
      if (code != null) {
        currency = code;
        words.remove(i);
        break;
      }
    }
    String key = String.join("", words);
    Map<Field, Integer> ranks = new EnumMap<>(Field.class);
    USUAL.forEach(
        (field, patterns) -> {
          int rank = rank(field, patterns, name, key);
          if (rank != NO_MATCH) {
            ranks.put(field, rank);
          }
        });
    if (currency != null && (key.isEmpty() || key.equals("s"))) {
      ranks.put(Field.AMOUNT, 2);
    }
    if (ranks.containsKey(Field.CREDIT)) {
      ranks.remove(Field.AMOUNT);
    }
    return new ColumnName(key, currency, ranks);
  }

  private static int rank(Field field, List<Pattern> patterns, String name, String key) {
    if (key.equalsIgnoreCase(field.ownName)) {
      return OWN_NAME;
    }
    for (int i = 0; i < patterns.size(); i++) {
      if (patterns.get(i).matcher(key).matches()) {
        return i + 1;
      }
    }
    // A remark on an amount, such as "(thousands)", may change what it means.
    String bare = BRACKETS.matcher(name).replaceAll("");
    if (field != Field.AMOUNT && bare.length() < name.length()) {
      return analyse(bare).rank(field);
    }
    int dot = name.indexOf('.');
    if (dot < 1
        || name.startsWith(" ", dot + 1)
        || OTHER_MONEY.matcher(name.substring(0, dot).toLowerCase(Locale.ROOT)).find()) {
      return NO_MATCH;
    }
    String rest = name.substring(dot + 1);
    String restKey = String.join("", Cells.words(SIGN.matcher(rest).replaceAll("")));
    int rank = VAGUE.matcher(restKey).matches() ? NO_MATCH : rank(field, patterns, rest, restKey);
    return rank == NO_MATCH
        ? NO_MATCH
        : AFTER_PREFIX + (field == Field.AMOUNT ? Math.max(rank, 1) : rank);
  }

  int rank(Field field) {
    return ranks.getOrDefault(field, NO_MATCH);
  }

  /** Whether this holds the debits of a table that has its credits in another column. */
  boolean saysDebit() {
    return DEBITS.matcher(key).matches();
  }

  /** Whether this is an amount that was converted to the currency of the books. */
  boolean saysLocalAmount() {
    return rank(Field.AMOUNT) == LOCAL_AMOUNT;
  }

  /** Whether this is the number of an invoice, and not of a payment, a voucher or just anything. */
  boolean saysInvoiceNumber() {
    return rank(Field.NUMBER) <= INVOICE_REFERENCE;
  }

  /** Whether this tells invoices from credit notes. */
  boolean saysKind() {
    return KIND.matcher(key).matches();
  }

  /** Whether this is called an amount, and is not a part of one such as the tax. */
  boolean saysAmount() {
    return SAYS_AMOUNT.matcher(key).find()
        && (ranks.containsKey(Field.AMOUNT) || !OTHER_MONEY.matcher(key).find());
  }
}
