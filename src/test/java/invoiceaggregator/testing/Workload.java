package invoiceaggregator.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * Seeded invoice files with their right answer. {@code entries} counts distinct entries; re-sent
 * copies of entries of earlier files come on top. Each entry has an invoice number of its own, also
 * across seeds.
 */
public record Workload(
    int entries, int companies, int files, double resent, Numbers numbers, long seed) {
  public static final String CURRENCY = "EUR";
  public static final String HEADER = "invoiceId,companyId,invoiceDate,amount,currency,description";

  private static final List<String> GOODS =
      List.of(
          "Consulting",
          "Steel pipe 40mm",
          "Freight",
          "Licence renewal",
          "Office chairs",
          "Cleaning");

  /** How invoices are numbered. */
  public enum Numbers {
    RANDOM,
    SEQUENTIAL
  }

  /** One entry. */
  public record Row(
      String invoiceId,
      String companyId,
      LocalDate invoiceDate,
      BigDecimal amount,
      String description) {
    /** The line under {@link #HEADER}, without a line end. */
    public String csv() {
      return String.join(
          ",",
          invoiceId,
          companyId,
          invoiceDate.toString(),
          amount.toPlainString(),
          CURRENCY,
          description);
    }
  }

  /** Ten files, 5% re-sent, random numbers and seed 1. */
  public static Workload of(int entries, int companies) {
    return new Workload(entries, companies, 10, 0.05, Numbers.RANDOM, 1);
  }

  public Workload withFiles(int files) {
    return new Workload(entries, companies, files, resent, numbers, seed);
  }

  public Workload withResent(double resent) {
    return new Workload(entries, companies, files, resent, numbers, seed);
  }

  public Workload withNumbers(Numbers numbers) {
    return new Workload(entries, companies, files, resent, numbers, seed);
  }

  public Workload withSeed(long seed) {
    return new Workload(entries, companies, files, resent, numbers, seed);
  }

  /** Entry n, from 0. It follows from the seed and n alone, so none is kept to be sent again. */
  public Row row(int n) {
    var random = new SplittableRandom(new SplittableRandom(seed).nextLong() + n);
    long number = random.nextLong();
    return new Row(
        numbers == Numbers.RANDOM
            ? HexFormat.of().toHexDigits(number)
            : "INV-" + seed + "-" + padded(n, 9),
        "C" + padded(random.nextInt(companies), 6),
        LocalDate.of(2026, random.nextInt(1, 13), random.nextInt(1, 29)),
        BigDecimal.valueOf(random.nextInt(-5_000, 500_000), 2),
        GOODS.get(random.nextInt(GOODS.size())));
  }

  /** The count and total of each company. */
  public Map<String, Sum> expected() {
    var sums = new HashMap<String, Sum>();
    for (int n = 0; n < entries; n++) {
      Row row = row(n);
      sums.merge(row.companyId(), new Sum(1, row.amount()), Sum::plus);
    }
    return new TreeMap<>(sums);
  }

  /** Writes the CSV files into a folder, which may be a live inbox. Returns {@link #expected}. */
  public Map<String, Sum> writeTo(Path folder) {
    var random = new SplittableRandom(seed).split();
    for (int file = 0; file < files; file++) {
      int from = (int) ((long) entries * file / files);
      int to = (int) (entries * (file + 1L) / files);
      String name = "invoices-" + seed + "-" + padded(file, 5) + ".csv";
      Inbox.drop(folder, name, out -> writeFile(out, from, to, random));
    }
    return expected();
  }

  private void writeFile(OutputStream out, int from, int to, SplittableRandom random)
      throws IOException {
    // A second copy in one file would be held, where the first is a duplicate.
    var repeated = new BitSet();
    writeLine(out, HEADER);
    for (int n = from; n < to; n++) {
      writeLine(out, row(n).csv());
      if (from > 0 && random.nextDouble() < resent) {
        int earlier = random.nextInt(from);
        if (!repeated.get(earlier)) {
          repeated.set(earlier);
          writeLine(out, row(earlier).csv());
        }
      }
    }
  }

  private static void writeLine(OutputStream out, String line) throws IOException {
    out.write(line.getBytes(UTF_8));
    out.write('\n');
  }

  private static String padded(int number, int width) {
    String digits = Integer.toString(number);
    return "0".repeat(Math.max(0, width - digits.length())) + digits;
  }
}
