package invoiceaggregator.input;

import invoiceaggregator.model.Entry;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a first pass over a whole batch found, and the way to its entries. Whatever rejects the
 * batch comes up in that pass, so reading the entries fails only with the disk.
 */
public final class Survey {
  private static final int WARNINGS_SHOWN = 30;
  private static final int BAD_ROWS_SHOWN = 5;

  private final String name;
  private final List<TableSurvey> tables = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();
  private @Nullable BadBatchException noHeader;
  private long ordinals;

  private Survey(String name) {
    this.name = name;
  }

  /**
   * Makes the first pass.
   *
   * @throws BadBatchException if the batch as a whole cannot be read
   * @throws InterruptedIOException if the thread is interrupted
   */
  public static Survey of(BatchFile file, InputSettings settings) throws IOException {
    Survey survey = new Survey(file.name());
    Map<String, String> aliases = settings.aliases();
    try (Pass pass = new Pass()) {
      Formats.findTables(
          file, settings, pass, table -> survey.gather(table, settings, aliases, pass));
      survey.decide(pass);
    }
    return survey;
  }

  private void gather(Table table, InputSettings settings, Map<String, String> aliases, Pass pass)
      throws IOException {
    TableSurvey survey = new TableSurvey(table, settings, aliases, (int) ordinals, warnings);
    survey.gather(pass);
    ordinals += survey.span();
    if (ordinals > Integer.MAX_VALUE) {
      throw table.place().pastLimit(0, Integer.MAX_VALUE, "rows in a batch");
    }
    if (survey.columns() != null || table.names() != null) {
      tables.add(survey);
    } else if (noHeader == null) {
      noHeader = survey.noHeader();
    }
  }

  private void decide(Pass pass) throws IOException {
    if (tables.isEmpty()) {
      throw noHeader != null ? noHeader : new Place(name, null).bad("the file is empty.");
    }
    Evidence batch = new Evidence();
    tables.forEach(table -> batch.add(table.evidence));
    for (TableSurvey table : tables) {
      table.decide(batch, pass);
    }
    dropSummarySheets(pass);
    if (warnings.size() > WARNINGS_SHOWN) {
      int more = warnings.size() - WARNINGS_SHOWN;
      warnings.subList(WARNINGS_SHOWN, warnings.size()).clear();
      warnings.add(name + ": " + more + " more warnings.");
    }
  }

  /** A sheet of sums by company, such as a pivot table, would count the others' money twice. */
  private void dropSummarySheets(Pass pass) throws IOException {
    List<TableSurvey> details = new ArrayList<>();
    List<TableSurvey> suspects = new ArrayList<>();
    for (TableSurvey table : tables) {
      Columns columns = table.columns();
      if (table.table instanceof Workbook.Sheet && columns != null && table.entries() > 0) {
        (columns.identifiesRows() ? details : suspects).add(table);
      }
    }
    if (details.isEmpty() || suspects.isEmpty()) {
      return;
    }
    Set<BigDecimal> sums = new TreeSet<>();
    BigDecimal all = BigDecimal.ZERO;
    for (TableSurvey table : details) {
      BigDecimal sum = sum(table, pass);
      sums.add(sum);
      all = all.add(sum);
    }
    sums.add(all);
    for (TableSurvey table : suspects) {
      if (sums.contains(sum(table, pass))) {
        tables.remove(table);
        String about = table.table.place().say(0, "");
        warnings.removeIf(warning -> warning.startsWith(about));
        warnings.add(about + "not read, since it sums up other sheets.");
      }
    }
  }

  private static BigDecimal sum(TableSurvey table, Pass pass) throws IOException {
    BigDecimal sum = BigDecimal.ZERO;
    try (EntryReader reader = table.open(pass)) {
      for (Entry entry = reader.next(); entry != null; entry = reader.next()) {
        sum = entry.amount() == null ? sum : sum.add(entry.amount());
      }
    }
    return sum;
  }

  /** One of csv, xlsx, json, jsonl, xml, ubl and cii; for an archive, those of its files. */
  public String format() {
    return describe(Table::format);
  }

  /** The format for people, with the character set and the delimiter of delimited text. */
  public String description() {
    return describe(Table::description);
  }

  private String describe(Function<Table, String> trait) {
    return tables.stream()
        .map(survey -> trait.apply(survey.table))
        .distinct()
        .collect(Collectors.joining(", "));
  }

  /** The chosen columns by field name, in the first table that has any. E-invoices have none. */
  public Map<String, String> columns() {
    for (TableSurvey table : tables) {
      Columns columns = table.columns();
      if (columns != null && !(table.table instanceof EInvoiceTable)) {
        return columns.byField();
      }
    }
    return Map.of();
  }

  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** How many entries {@link #open} yields, unreadable ones included. */
  public int entries() {
    return tables.stream().mapToInt(TableSurvey::entries).sum();
  }

  /** Whether some readable row has neither an invoice number nor a date. */
  public boolean hasAnonymousEntries() {
    return tables.stream().anyMatch(TableSurvey::hasAnonymousEntries);
  }

  /** Throws {@link BadBatchException} if a row is unreadable, with {@code why} that matters. */
  void requireAllReadable(String why) throws IOException {
    List<String> shown = new ArrayList<>();
    int bad = 0;
    try (EntryReader reader = open()) {
      for (Entry entry = reader.next(); entry != null; entry = reader.next()) {
        if (entry.problem() != null && bad++ < BAD_ROWS_SHOWN) {
          shown.add(new Place(name, entry.part()).say(entry.line(), entry.problem() + "."));
        }
      }
    }
    if (bad > 0) {
      String more =
          bad > shown.size() ? " " + (bad - shown.size()) + " more rows cannot be read." : "";
      throw new BadBatchException(String.join(" ", shown) + more + " " + why);
    }
  }

  public EntryReader open() throws IOException {
    Pass pass = new Pass();
    Iterator<TableSurvey> rest = tables.iterator();
    return new EntryReader() {
      private @Nullable EntryReader current;

      @Override
      public @Nullable Entry next() throws IOException {
        while (true) {
          Entry entry = current == null ? null : current.next();
          if (entry != null || !rest.hasNext()) {
            return entry;
          }
          closeCurrent();
          current = rest.next().open(pass);
        }
      }

      private void closeCurrent() throws IOException {
        if (current != null) {
          current.close();
          current = null;
        }
      }

      @Override
      public void close() throws IOException {
        try (pass) {
          closeCurrent();
        }
      }
    };
  }
}
