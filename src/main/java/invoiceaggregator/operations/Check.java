package invoiceaggregator.operations;

import com.fasterxml.jackson.core.JsonGenerator;
import invoiceaggregator.input.BadBatchException;
import invoiceaggregator.input.BatchFile;
import invoiceaggregator.input.EntryReader;
import invoiceaggregator.input.Reading;
import invoiceaggregator.input.Survey;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.Totals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** A dry run of the reader over one file. It touches no store. */
public final class Check implements Json.Writable {
  private static final int FIRST_ENTRIES = 5;
  private static final int FIRST_PROBLEMS = 20;

  final String name;
  final Survey survey;
  final Totals totals = new Totals();
  final CheckCompanies companies = new CheckCompanies();
  final List<Entry> firstEntries = new ArrayList<>();
  final List<Entry> firstProblems = new ArrayList<>();
  private final List<String> warnings;
  private int problems;

  private Check(String name, Survey survey) {
    this.name = name;
    this.survey = survey;
    warnings = new ArrayList<>(survey.warnings());
  }

  /**
   * Reads the file, and hands each readable entry to {@code entries}.
   *
   * @throws BadBatchException if the file as a whole cannot be read
   */
  public static Check of(BatchFile file, Reading reading, Consumer<Entry> entries)
      throws IOException {
    Check check = new Check(file.name(), Survey.of(file, reading.input()));
    try (EntryReader reader = check.survey.open()) {
      for (Entry entry = reader.next(); entry != null; entry = reader.next()) {
        check.add(entry);
        if (entry.problem() == null) {
          entries.accept(entry);
        }
      }
    }
    check.warn(reading);
    return check;
  }

  private void add(Entry entry) {
    if (entry.problem() != null) {
      if (problems++ < FIRST_PROBLEMS) {
        firstProblems.add(entry);
      }
      return;
    }
    totals.add(entry);
    companies.add(entry.companyId());
    if (firstEntries.size() < FIRST_ENTRIES) {
      firstEntries.add(entry);
    }
  }

  private void warn(Reading reading) throws IOException {
    if (survey.hasAnonymousEntries() && reading.entryId() == null) {
      warnings.add(
          name
              + ": some rows have neither an invoice number nor a date, so a re-saved copy would count again.");
    }
    companies.warnings().forEach(warning -> warnings.add(name + ": " + warning));
    if (problems > 0) {
      try {
        reading.requireWhole(survey);
      } catch (BadBatchException e) {
        warnings.add("The whole batch would be rejected. " + e.getMessage());
      }
    }
  }

  /** How many rows would be rejected. */
  public int problems() {
    return problems;
  }

  public List<String> warnings() {
    return warnings;
  }

  /** An entry as {@code check --entries} prints it. */
  public static Document document(Entry entry, String batch) {
    return Documents.withFields(new Document(), entry)
        .with("corrects", entry.corrects())
        .with("attributes", Documents.attributes(entry))
        .with("source", Documents.source(entry, batch));
  }

  /** Writes the document of {@code check --json}. */
  @Override
  public void write(JsonGenerator out) throws IOException {
    new Document()
        .with("format", survey.format())
        .with("columns", survey.columns())
        .with("entries", totals.count())
        .with("companies", companies.count())
        .with("totals", totals.money())
        .with(
            "problems",
            problems <= FIRST_PROBLEMS
                ? firstProblems.stream().map(Check::problem).toList()
                : (Json.Writable) this::writeAllProblems)
        .with("warnings", warnings)
        .write(out);
  }

  /** Reads the file again, since there may be too many problems to keep. */
  private void writeAllProblems(JsonGenerator out) throws IOException {
    out.writeStartArray();
    try (EntryReader reader = survey.open()) {
      for (Entry entry = reader.next(); entry != null; entry = reader.next()) {
        if (entry.problem() != null) {
          Json.write(out, problem(entry));
        }
      }
    }
    out.writeEndArray();
  }

  private static Document problem(Entry entry) {
    return new Document()
        .with("part", entry.part())
        .with("line", entry.line())
        .with("reason", entry.problem())
        .with("amount", entry.amountText())
        .with("currency", entry.amount() == null ? null : entry.currency());
  }
}
