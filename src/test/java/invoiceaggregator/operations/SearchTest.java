package invoiceaggregator.operations;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import invoiceaggregator.model.CompletionRules;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.State;
import invoiceaggregator.store.Cursor;
import invoiceaggregator.store.Page;
import invoiceaggregator.store.Store;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Search, report and the lists behind the console's pages. */
class SearchTest {
  private static final String HEAD = "companyId,invoiceId,amount,currency,invoiceDate\n";
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void everyFilterPagesThroughJustWhatItMatches(Database database) {
    try (Home home =
        new Home(folder, database)
            .set("intake.slice-size", 40)
            .set("completion.size", 25)
            .start()) {
      home.read("a.csv", rows(0, 150, 1))
          .read("b.csv", rows(140, 160, 2))
          .read("a.csv", rows(145, 170, 1) + "C1,X,lots,EUR,\n");
      home.fine("dismiss", "E2-19");
      Store store = home.service().store();
      List<EntryRecord> all =
          store.read(
              tx ->
                  tx.entries()
                      .load(
                          LongStream.range(0, 600)
                              .mapToObj(i -> Ids.entryId(1 + i / 200, i % 200))
                              .toList()));
      assertThat(all)
          .hasSize(196)
          .extracting(EntryRecord::state)
          .contains(State.OPEN, State.AGGREGATED, State.HELD, State.DUPLICATE, State.REJECTED);

      for (String company : Arrays.asList(null, "C1", "C")) {
        for (String invoice : Arrays.asList(null, "N48")) {
          for (String batch : Arrays.asList(null, "a.csv", "B1", "B2")) {
            for (State state : Arrays.asList(null, State.OPEN, State.AGGREGATED, State.HELD)) {
              Search search = new Search(company, invoice, batch, state);
              assertThat(pages(after -> search.page(store, after, 7).map(hit -> hit.record().id)))
                  .as("%s", search)
                  .containsExactlyInAnyOrderElementsOf(
                      all.stream()
                          .filter(entry -> matches(search, entry))
                          .map(entry -> entry.id)
                          .toList());
            }
          }
        }
      }

      Views views = new Views(store, new CompletionRules(Duration.ofMinutes(5), null, null));
      assertThat(
              pages(
                  after -> views.openGroups(null, after, 1).map(group -> group.text("companyId"))))
          .containsExactlyInAnyOrder("C0", "C1", "C2");
      assertThat(views.openGroups("c1", null, 9).items())
          .singleElement()
          .satisfies(
              group -> assertThat(Long.parseLong(group.text("secondsLeft"))).isBetween(1L, 300L));
      assertThat(pages(after -> views.batches(false, after, 2).map(one -> one.text("batchId"))))
          .containsExactly("B3", "B2", "B1");
      home.flush();
      assertThat(pages(after -> views.deliveries("delivered", null, after, 2).map(Json::compact)))
          .doesNotHaveDuplicates()
          .hasSize(home.outbox().size());
    }
  }

  @Test
  void aNameThatManyBatchesShareFindsAllTheirEntriesAndNoOthers() {
    try (Home home = new Home(folder, Database.SQLITE).start()) {
      for (int i = 0; i < 8; i++) {
        home.read(
            i % 2 == 0 ? "daily.csv" : "other.csv",
            HEAD + "C," + i + "," + (i < 4 ? "lots" : "1") + ",EUR,\n");
      }

      assertThat(
              home.fine("search", "--json", "--batch", "daily.csv", "--state", "rejected")
                  .json()
                  .findValuesAsText("entryId"))
          .containsExactly("E3-0", "E1-0");
    }
  }

  private static String rows(int from, int to, int amount) {
    return IntStream.range(from, to)
        .mapToObj(i -> "C" + i % 3 + ",N" + i / 3 + "," + amount + ",EUR,\n")
        .collect(Collectors.joining("", HEAD, ""));
  }

  private static boolean matches(Search search, EntryRecord record) {
    return (search.company() == null || record.entry.companyId().contains(search.company()))
        && (search.invoice() == null || search.invoice().equals(record.entry.invoiceId()))
        && (search.batch() == null
            || List.of(record.batchName, Ids.batch(Ids.batchOf(record.id)))
                .contains(search.batch()))
        && (search.state() == null || search.state() == record.state());
  }

  private static <T> List<T> pages(Function<Cursor, Page<T>> pages) {
    List<T> items = new ArrayList<>();
    Cursor after = null;
    do {
      Page<T> page = pages.apply(after);
      items.addAll(page.items());
      after = page.next() == null ? null : Cursor.parse(page.next().toString());
    } while (after != null);
    return items;
  }

  @ParameterizedTest
  @EnumSource
  void searchForgivesSpellingAndShowsTextAsText(Database database) {
    try (Home home = new Home(folder, database).start()) {
      home.read(
          "a.csv",
          HEAD
              + "Müller & Söhne,007,12.30,EUR,2026-12-31\nC4,7,1,EUR,\nC40,8,1,EUR,\n=cmd(),@x\u001b[2J,-5,EUR,\n");

      assertThat(companies(home, "--company", "MÜLLER&söhne")).containsExactly("Müller & Söhne");
      assertThat(companies(home, "--company", "&SÖH")).containsExactly("Müller & Söhne");
      assertThat(companies(home, "--company", "c4")).containsExactly("C4");
      assertThat(companies(home, "--company", "%")).isEmpty();
      assertThat(companies(home, "--invoice", " 07")).containsExactly("C4", "Müller & Söhne");
      assertThat(home.command("search", "--state", "lost").status()).isEqualTo(2);
      assertThat(home.command("trace", "E9-9").status()).isEqualTo(1);

      assertThat(home.fine("search").out()).contains("@x\\u001b[2J").doesNotContain("\u001b");
      assertThat(home.fine("trace", "E1-3").out())
          .contains("@x\\u001b[2J")
          .doesNotContain("\u001b");
      assertThat(home.fine("search", "--csv").out()).contains(",'=cmd(),'@x\\u001b[2J", ",-5.00,");
      home.flush();
      JsonNode entry = home.fine("search", "--json", "--company", "söhne").json().get(0);
      assertThat(entry.get("amount").textValue()).isEqualTo("12.30");
      assertThat(entry.get("source").toString()).isEqualTo("{\"batch\":\"a.csv\",\"line\":2}");
      assertThat(folder.resolve("outbox/" + entry.get("aggregateId").asText() + ".json")).exists();
    }
  }

  private static List<String> companies(Home home, String option, String value) {
    return home.fine("search", "--json", option, value).json().findValuesAsText("companyId");
  }

  @ParameterizedTest
  @EnumSource
  void aReportGoesByInvoiceDateOrByTheDayReceived(Database database) {
    try (Home home = new Home(folder, database).start()) {
      home.read(
              "a.csv",
              HEAD
                  + "A,1,1,EUR,2020-01-01\nA,2,2,EUR,2020-01-31\nA,3,4,EUR,2020-02-01\nA,4,8,USD,2020-01-15\n=B,5,-16,EUR,\n")
          .flush();
      home.read("b.csv", HEAD + "A,1,1,EUR,2020-01-01\n");
      String head = "companyId,currency,state,count,total";

      assertThat(home.fine("report", "--from", "2020-01-01", "--to", "2020-01-31").out().lines())
          .containsExactly(
              head, "A,EUR,duplicate,1,1.00", "A,EUR,aggregated,2,3.00", "A,USD,aggregated,1,8.00");
      assertThat(home.fine("report", "--from", "2021-01-01", "--to", "2999-01-01").out().lines())
          .containsExactly(head, "'=B,EUR,aggregated,1,-16.00");
      assertThat(home.command("withdraw", "a.csv").status()).isEqualTo(3);
      assertThat(
              home.fine("report", "--from", "2021-01-01", "--to", "2999-01-01", "--by", "received")
                  .out()
                  .lines())
          .contains("A,EUR,open,3,-7.00", "A,EUR,aggregated,3,7.00", "A,EUR,held,1,1.00");
      assertThat(home.command("report", "--from", "2020-02-30", "--to", "2020-03-01").status())
          .isEqualTo(2);
    }
  }
}
