package invoiceaggregator.input;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes random entries in a random format and dialect, and knows what they should read as. */
final class Dialects {
  private record Item(String company, String number, LocalDate date, BigDecimal amount) {}

  private static final List<String> COMPANIES =
      List.of(
          "Acme",
          "Müller & Söhne Köln",
          "Smith, Jones; Co",
          "The \"Best\" | Ltd",
          "Total Print Limited",
          "10008",
          "Two\nLines",
          "=SUM(A1)");
  private static final List<List<String>> HEADERS =
      List.of(
          List.of("companyId", "invoiceId", "invoiceDate", "amount"),
          List.of("Supplier", "Invoice_No", "Date", "Gross"),
          List.of("Lieferant", "Belegnummer", "Belegdatum", "Betrag"),
          List.of("FOURNISSEUR", "FACTURE", "DATE", "MONTANT"));

  private final Random random;
  private final List<Item> items = new ArrayList<>();
  private final List<String> header;
  private final List<Integer> order = new ArrayList<>(List.of(0, 1, 2, 3));

  Dialects(long seed) {
    random = new Random(seed);
    header = pick(HEADERS);
    Collections.shuffle(order, random);
    int count = 1 + random.nextInt(12);
    for (int i = 0; i < count; i++) {
      // The last day is past the 12th, which settles the order of day and month.
      LocalDate date =
          LocalDate.of(2026, 1 + random.nextInt(12), i == count - 1 ? 20 : 1 + random.nextInt(28));
      items.add(
          new Item(
              pick(COMPANIES),
              "R-" + i,
              date,
              BigDecimal.valueOf(random.nextLong(-50_000, 900_000_000) >> random.nextInt(20), 2)));
    }
  }

  /** As {@link Read#lines} gives them. */
  List<String> expected() {
    return items.stream()
        .map(item -> item.company + " " + item.number + " " + item.date + " " + item.amount)
        .toList();
  }

  byte[] write() {
    byte[] file =
        switch (random.nextInt(7)) {
          case 0 -> Packed.bytes(records(this::json, ",\n", "{\"rows\": [", "]}"));
          case 1 -> Packed.bytes(records(this::json, "\n", "", "\n"));
          case 2 -> Packed.bytes(records(this::xml, "\n", "<rows>", "</rows>"));
          case 3 ->
              Packed.xlsx(records(this::sheetRow, "", Packed.row(arranged(header).toArray()), ""));
          default -> delimited();
        };
    return switch (random.nextInt(6)) {
      case 0 -> Packed.gzip(file);
      case 1 -> Packed.zip("file", file);
      default -> file;
    };
  }

  private String records(
      Function<Item, String> writer, String between, String before, String after) {
    return items.stream().map(writer).collect(Collectors.joining(between, before, after));
  }

  private String json(Item item) {
    List<String> values =
        List.of(
            '"' + new String(JsonStringEncoder.getInstance().quoteAsString(item.company)) + '"',
            '"' + item.number + '"',
            "\"" + item.date + '"',
            item.amount.toString());
    return order.stream()
        .map(i -> '"' + header.get(i) + "\":" + values.get(i))
        .collect(Collectors.joining(",", "{", "}"));
  }

  private String xml(Item item) {
    List<Object> values = List.of(Packed.escape(item.company), item.number, item.date, item.amount);
    return order.stream()
        .map(i -> "<%1$s>%2$s</%1$s>".formatted(header.get(i), values.get(i)))
        .collect(Collectors.joining("", "<row>", "</row>"));
  }

  private String sheetRow(Item item) {
    String date = Packed.number(item.date.toEpochDay() + 25_569, Packed.DATE_STYLE);
    BigDecimal binary = new BigDecimal(item.amount.doubleValue()).round(new MathContext(17));
    return Packed.row(arranged(List.<Object>of(item.company, item.number, date, binary)).toArray());
  }

  private byte[] delimited() {
    DateTimeFormatter dates =
        DateTimeFormatter.ofPattern(
            pick(
                List.of(
                    "yyyy-MM-dd",
                    "dd/MM/yyyy",
                    "M/d/yy",
                    "d.M.yyyy",
                    "dd-MMM-yy",
                    "yyyyMMdd",
                    "MMMM d, yyyy")),
            Locale.US);
    String separators = pick(List.of(".", ",", ".,", ",.", ", ", ",\u00A0", ".'"));
    String negative = pick(List.of("-%s", "(%s)", "%s-", "%s CR"));
    List<List<String>> rows = new ArrayList<>();
    if (random.nextBoolean()) {
      rows.addAll(List.of(List.of("Spend over 25,000; May"), List.of("", "", "", "")));
    }
    rows.add(arranged(header));
    BigDecimal sum = BigDecimal.ZERO;
    for (Item item : items) {
      rows.add(
          arranged(
              List.of(
                  item.company,
                  item.number,
                  dates.format(item.date),
                  amount(item.amount, separators, negative))));
      sum = sum.add(item.amount);
    }
    if (random.nextBoolean()) {
      rows.add(arranged(List.of("Total", "", "", amount(sum, separators, negative))));
    }
    String delimiter = pick(List.of(",", ";", "\t", "|"));
    String end = pick(List.of("\n", "\r\n", "\r"));
    boolean quoteAll = random.nextBoolean();
    Function<String, String> quote =
        cell ->
            quoteAll || Stream.of(delimiter, "\"", "\n").anyMatch(cell::contains)
                ? '"' + cell.replace("\"", "\"\"") + '"'
                : cell;
    String text =
        rows.stream()
            .map(row -> row.stream().map(quote).collect(Collectors.joining(delimiter)))
            .collect(Collectors.joining(end, "\uFEFF", random.nextBoolean() ? end : ""));
    return text.getBytes(
        pick(
            List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)));
  }

  /** The separators are the decimal one, then the one for thousands if there is one. */
  private static String amount(BigDecimal amount, String separators, String negative) {
    String figure =
        String.format(Locale.US, "%,.2f", amount.abs())
            .replace(',', '_')
            .replace('.', separators.charAt(0))
            .replace("_", separators.substring(1));
    return amount.signum() < 0 ? negative.formatted(figure) : figure;
  }

  private <T> List<T> arranged(List<T> cells) {
    return order.stream().map(cells::get).toList();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
