package invoiceaggregator.simulation;

import invoiceaggregator.simulation.checker.Row;
import invoiceaggregator.simulation.checker.Row.Handling;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Draws the rows of a schedule's batches. */
final class Rows {
  static final List<String> COMPANIES = List.of("Acme", "Bolt", "Café Noir");
  private static final List<Handling> PROMPT =
      List.of(Handling.RESULT, Handling.NO_RESULT, Handling.CALL_BACK, Handling.EARLY_CALL_BACK);

  private final Dice dice;
  private final List<String> companies;
  private int drawn;

  Rows(Dice dice) {
    this.dice = dice;
    this.companies = COMPANIES.subList(0, dice.between(1, COMPANIES.size()));
  }

  /** A row of a new invoice, which is counted without delay. */
  Row plain() {
    return fresh("INV-" + (1000 + drawn), amount(), dice.pick(PROMPT));
  }

  /** A row with neither number nor date, which only its place in its batch keeps from repeating. */
  Row bare() {
    return fresh("", amount(), dice.pick(PROMPT));
  }

  /** The rows of a new invoice, often with something that needs a person or takes long. */
  List<Row> invoice() {
    String number = "INV-" + (1000 + drawn);
    List<Row> rows = new ArrayList<>();
    switch (dice.between(0, 9)) {
      case 0 -> rows.add(fresh(number, Row.UNREADABLE, Handling.RESULT));
      case 1 ->
          rows.add(
              fresh(
                  number,
                  amount(),
                  dice.percent(50) ? Handling.REFUSED_ONCE : Handling.FAILED_ONCE));
      case 2 -> rows.add(fresh(number, amount(), Handling.LATE_CALL_BACK));
      case 3 -> {
        rows.add(plain());
        rows.add(dice.percent(50) ? rows.get(0) : like(rows.get(0), amount()));
      }
      default -> rows.add(plain());
    }
    return rows;
  }

  /** The same row again, a correction, a credit note, or a bad row put right. */
  Row followUp(Row earlier) {
    if (!earlier.isReadable()) {
      return like(earlier, amount());
    }
    return switch (dice.between(0, 5)) {
      case 0, 1 -> like(earlier, earlier.amount());
      case 2 -> like(earlier, earlier.money().negate().toPlainString());
      default -> like(earlier, amount());
    };
  }

  private Row fresh(String invoice, String amount, Handling handling) {
    return new Row(
        "r" + ++drawn,
        dice.pick(companies),
        invoice,
        amount,
        dice.percent(75) ? "EUR" : "USD",
        dice.percent(50) ? "goods" : "freight",
        handling);
  }

  private Row like(Row row, String amount) {
    return new Row(
        "r" + ++drawn,
        row.company(),
        row.invoice(),
        amount,
        row.currency(),
        row.type(),
        dice.pick(PROMPT));
  }

  /** Some are too long for a double to add exactly. */
  private String amount() {
    long cents = dice.between(1, 9_999_999) + (dice.percent(5) ? 9_007_199_254_740_993L : 0);
    return BigDecimal.valueOf(cents, 2).toPlainString();
  }
}
