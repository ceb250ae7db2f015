package invoiceaggregator.ingest;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.ingest.NaiveRules.Row;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Stored;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files full of near misses get the states of a naive model, wherever their slices are cut. */
class SliceCutsTest {
  private static final int FILES = 8;

  @TempDir Path folder;

  @ParameterizedTest(name = "{0}, seed {1}, {2} rows a file in slices of {3}")
  @CsvSource({
    "SQLITE, 1, 80, 1",
    "SQLITE, 1, 80, 1000",
    "SQLITE, 2, 300, 70",
    "POSTGRES, 1, 80, 11"
  })
  void statesAreThoseOfTheModel(Database database, long seed, int rows, int sliceSize) {
    try (Home home = new Home(folder, database)) {
      home.set("intake.slice-size", sliceSize).set("input.columns.scope", "ledger");
      NaiveRules model = new NaiveRules();
      List<List<Row>> files = files(new Random(seed), rows);
      for (int i = 0; i < files.size(); i++) {
        model.read(files.get(i));
        Inbox.drop(home.inbox(), i + ".csv", csv(files.get(i)));
      }

      home.runOnce();

      List<EntryRecord> stored = Stored.entries(home);
      List<String> expected = model.states();
      assertThat(stored).hasSameSizeAs(expected);
      for (int i = 0; i < stored.size(); i++) {
        EntryRecord entry = stored.get(i);
        assertThat(entry.state() == State.AGGREGATED ? "counted" : entry.state().toString())
            .as("%s in %s: %s", entry.entry, entry.batchName, entry.reason)
            .isEqualTo(expected.get(i));
      }
      assertThat(Arrays.copyOfRange(model.uses, 1, 8)).as("uses of each rule").doesNotContain(0);
      assertThat(expected).contains("rejected", "skipped");
      assertThat(home.outbox().aggregates().stream().mapToLong(each -> each.entryCount()).sum())
          .isEqualTo(expected.stream().filter("counted"::equals).count());
    }
  }

  private static List<List<Row>> files(Random random, int rows) {
    List<List<Row>> files = new ArrayList<>();
    while (files.size() < FILES) {
      if (files.size() % 4 == 3) {
        files.add(files.get(random.nextInt(files.size())));
        continue;
      }
      // A file cannot have both unreadable rows and rows with neither number nor date.
      boolean flawed = files.size() % 2 == 0;
      List<Row> file = new ArrayList<>();
      while (file.size() < rows) {
        boolean repeat = !file.isEmpty() && random.nextInt(10) == 0;
        Row row =
            repeat
                ? file.get(random.nextInt(file.size()))
                : row(random, rows / 10, files.size() + "/" + file.size());
        boolean anonymous = !row.numbered() && row.date().isEmpty();
        if (row.amount() == 0 ? flawed && !repeat && !anonymous : !flawed || !anonymous) {
          file.add(row);
        }
      }
      files.add(file);
    }
    return files;
  }

  private static Row row(Random random, int companies, String unique) {
    int amount = List.of(0, 5, 5, 5, 5, 7, 7, -5, -5, 9).get(random.nextInt(10));
    return new Row(
        oneOf(random, "north", "north", "north", "south"),
        oneOf(random, "C", "c") + random.nextInt(companies),
        oneOf(random, "", "5.56E+15", "A1", "a 1", "7", "007", "B2", "N" + random.nextInt(6)),
        amount,
        oneOf(random, "", "2026-01-05", "2026-01-05", "2026-01-06"),
        oneOf(random, "EUR", "EUR", "EUR", "USD", "XXX"),
        amount == 0 ? unique : oneOf(random, "x", "y"));
  }

  private static String oneOf(Random random, String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private static String csv(List<Row> rows) {
    return rows.stream()
        .map(
            row ->
                String.join(
                    ",",
                    row.scope(),
                    row.company(),
                    row.number(),
                    row.amount() == 0 ? "oops" : row.amount() + ".00",
                    row.date(),
                    row.currency(),
                    row.note()))
        .collect(
            Collectors.joining(
                "\n", "ledger,companyId,invoiceId,amount,invoiceDate,currency,note\n", "\n"));
  }
}
