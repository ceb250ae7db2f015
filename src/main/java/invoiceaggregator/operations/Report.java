package invoiceaggregator.operations;

import de.siegmar.fastcsv.writer.CsvWriter;
import invoiceaggregator.model.Agreement;
import invoiceaggregator.model.Money;
import invoiceaggregator.model.PlainText;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.model.State;
import invoiceaggregator.model.Tally;
import invoiceaggregator.model.Times;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.StoredTimes;
import invoiceaggregator.store.Tx;
import java.io.IOException;
import java.io.Writer;
import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Count and money by company, currency and state, for a range of days that includes both ends. */
public record Report(LocalDate from, LocalDate to, boolean byDayReceived) {
  private static final Pattern DAY = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

  /** An entry with no certain invoice date falls on the day that it was received, in UTC. */
  public static Report of(String from, String to, @Nullable String by) {
    if (by != null && !List.of("invoice-date", "received").contains(by)) {
      throw new SettingException("A report is by invoice-date or by received, not by '" + by + "'");
    }
    Report report = new Report(day(from), day(to), "received".equals(by));
    if (report.from.isAfter(report.to)) {
      throw new SettingException("The first day, " + from + ", is after the last, " + to);
    }
    return report;
  }

  private static LocalDate day(String text) {
    try {
      if (DAY.matcher(text).matches()) {
        return LocalDate.parse(text);
      }
    } catch (DateTimeParseException e) {
      throw new SettingException("There is no such day as " + text);
    }
    throw new SettingException("'" + text + "' is not a day; write it as 2026-12-31");
  }

  public void writeCsv(Store store, Writer out) throws IOException {
    Map<String, Tally> companies = store.snapshot(this::tallies);
    CsvWriter csv = CsvWriter.builder().build(out);
    csv.writeRecord("companyId", "currency", "state", "count", "total");
    companies.forEach(
        (company, tally) -> {
          for (State state : State.values()) {
            tally
                .of(state)
                .byCurrency()
                .forEach(
                    (currency, sum) ->
                        csv.writeRecord(
                            PlainText.cell(company),
                            PlainText.cell(currency),
                            state.toString(),
                            Long.toString(sum.count()),
                            Money.text(sum.amount(), currency)));
          }
        });
    csv.flush();
  }

  private Map<String, Tally> tallies(Tx tx) {
    Map<String, Tally> companies = new HashMap<>();
    String first = from.toString();
    String last = to.toString();
    Predicate<String> covers = day -> day.compareTo(first) >= 0 && day.compareTo(last) <= 0;
    StoredTimes times = new StoredTimes(tx);
    times.spans(
        span -> {
          boolean received = covers.test(Times.day(span.at()));
          if (byDayReceived && !received) {
            return;
          }
          times.entriesOf(
              span,
              record -> {
                String date = byDayReceived ? null : Agreement.certainDate(record.entry);
                if (date != null ? covers.test(date) : received) {
                  companies
                      .computeIfAbsent(record.entry.companyId(), unused -> new Tally())
                      .of(record.state())
                      .add(record.entry);
                }
              });
        });
    return new TreeMap<>(companies);
  }
}
