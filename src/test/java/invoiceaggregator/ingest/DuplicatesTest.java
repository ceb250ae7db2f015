package invoiceaggregator.ingest;

import static invoiceaggregator.testing.EInvoices.eInvoice;
import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Stored;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** The duplicate rules, case by case. The cases share a service, so each has its own companies. */
class DuplicatesTest {
  @Nested
  class OnSqlite extends Cases {
    OnSqlite() {
      super(Database.SQLITE);
    }
  }

  @Nested
  class OnPostgres extends Cases {
    OnPostgres() {
      super(Database.POSTGRES);
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Cases {
    private static final String HEADER = "companyId,invoiceId,amount,invoiceDate,currency,note\n";

    private final Database database;
    private Home home;
    private int files;
    private String last;

    Cases(Database database) {
      this.database = database;
    }

    @BeforeAll
    void start(@TempDir Path folder) {
      home = new Home(folder, database);
      profile("count", "entry.on-conflict", "count");
      profile("skip", "entry.on-conflict", "skip");
      profile("ids", "entry.id", "${header.invoiceId}/${header.note}");
      profile("whole", "input.on-bad-entry", "reject-batch");
      profile("scoped", "input.columns.scope", "note");
      home.start();
    }

    private void profile(String name, String key, String value) {
      home.set("profiles." + name + ".match", name + "-*")
          .set("profiles." + name + "." + key, value);
    }

    @AfterAll
    void stop() {
      if (home != null) {
        home.close();
      }
    }

    private String read(String... rows) {
      return readAs("plain", rows);
    }

    private String readAs(String profile, String... rows) {
      return readText(profile, HEADER + String.join("\n", rows) + "\n");
    }

    private String readText(String profile, String text) {
      last = profile + "-" + ++files;
      return Stored.states(home.read(last, text), last);
    }

    private List<EntryRecord> lastEntries() {
      return Stored.entries(home, last);
    }

    @Test
    void theSameBytesUnderAnotherNameAreDuplicates() {
      String[] rows = {"Bytes,,1.00,,EUR,", "Bytes,,1.00,,EUR,", "Bytes,,2.00,2026-01-05,EUR,"};
      assertThat(read(rows)).isEqualTo("open open open");
      assertThat(read(rows)).isEqualTo("duplicate duplicate duplicate");
    }

    @Test
    void rowsWithNeitherNumberNorDateAreCountedAllOrNothing() {
      assertThat(read("Anon,,1.00,,EUR,", "Anon,A,oops,,EUR,", "Anon,B,2.00,,EUR,")).isEmpty();
      assertThat(home.folder.resolve("rejected/" + last + ".reason.txt"))
          .content()
          .contains("line 3", "neither number nor date");

      assertThat(read("Anon,,1.00,,EUR,", "Anon,A,3.00,,EUR,")).isEqualTo("open open");
      assertThat(read("Anon,,1.00,,EUR,")).isEqualTo("open");
    }

    @Test
    void anAgreeingRowOfTheSameInvoiceIsADuplicateHoweverItIsSpelled() {
      read("Acme Ltd,00 a1,5.00,2026-01-05,EUR,first");
      long original = lastEntries().get(0).id;

      assertThat(read("ACME  LTD,A1,5.0,2026-01-05,EUR,other")).isEqualTo("duplicate");
      assertThat(lastEntries().get(0).relatedId).isEqualTo(original);
      assertThat(read("Acme Ltd,A1,5.00,,XXX,")).isEqualTo("duplicate");
      assertThat(read("Acme Ltd,A1,5.00,2026-01-05,USD,")).isEqualTo("held");
      assertThat(read("Acme Ltd,A1,5.00,2026-01-06,EUR,")).isEqualTo("held");
      assertThat(read("Acme Two,A1,5.00,2026-01-05,EUR,")).isEqualTo("open");
    }

    @Test
    void anEarlierEntryAnswersForOneRowOfABatch() {
      read("Once,A,5.00,,EUR,x");
      assertThat(read("Once,A,5.00,,EUR,y", "Once,A,5.00,,EUR,z")).isEqualTo("duplicate held");
    }

    @Test
    void aDatedLookalikeIsHeldIfEitherRowHasNoNumber() {
      read(
          "Alike,A,5.00,2026-01-05,EUR,",
          "Alike,,6.00,2026-01-05,EUR,",
          "Alike,C,7.00,2026-01-05,EUR,");
      assertThat(
              read(
                  "Alike,5.56E+15,5.00,2026-01-05,EUR,",
                  "Alike,B,6.00,2026-01-05,EUR,",
                  "Alike,D,7.00,2026-01-05,EUR,",
                  "Alike,,7.00,2026-01-06,EUR,"))
          .isEqualTo("held held open open");
    }

    @Test
    void anExactRepeatWithinABatchIsHeldAndAFurtherLineIsCounted() {
      assertThat(read("Twin,A,5.00,,EUR,x", "Twin,A,5.00,,EUR,x", "Twin,A,5.00,,EUR,y"))
          .isEqualTo("open held open");
    }

    @Test
    void aCorrectionIsHeldAndACreditNoteIsCounted() {
      read("Sign,A,5.00,,EUR,");
      assertThat(read("Sign,A,6.00,,EUR,", "Sign,A,-5.00,,EUR,")).isEqualTo("held open");
    }

    @Test
    void aMendedRowReplacesTheRejectedOneOnce() {
      assertThat(read("Mend,A,5.00,,EUR,1", "Mend,A,6.oo,,EUR,2")).isEqualTo("open rejected");
      String broken = last;

      assertThat(read("Mend,A,5.00,,EUR,1", "Mend,A,6.00,,EUR,2", "Mend,A,7.00,,EUR,3"))
          .isEqualTo("duplicate open held");
      assertThat(Stored.states(home, broken)).isEqualTo("open skipped");
    }

    @Test
    void onConflictDecidesOnlyWhatWouldBeHeld() {
      read("Conflict,A,5.00,,EUR,");
      assertThat(readAs("count", "Conflict,A,5.00,,EUR,", "Conflict,A,6.00,,EUR,"))
          .isEqualTo("duplicate open");
      assertThat(readAs("skip", "Conflict,A,6.00,,EUR,", "Conflict,A,7.00,,EUR,"))
          .isEqualTo("duplicate skipped");
    }

    @Test
    void anEntryIdReplacesTheTable() {
      assertThat(readAs("ids", "Id,I1,5.00,,EUR,1", "Id,I1,5.00,,EUR,1", "Id,I1,5.00,,EUR,2"))
          .isEqualTo("open duplicate open");
      assertThat(
              readAs(
                  "ids", "Id,I1,5.00,2026-01-05,EUR,1", "Id,I1,6.00,,EUR,2", "Id,I1,5.00,,EUR,3"))
          .isEqualTo("duplicate held open");
    }

    @Test
    void rowsWithoutTheirIdsNumberAreNotDuplicatesOfEachOther() {
      assertThat(readAs("ids", "NoId,,5.00,2026-01-05,EUR,1", "NoId,,5.00,2026-01-06,EUR,1"))
          .isEqualTo("open open");
    }

    @Test
    void rejectBatchStoresNothingOfABatchWithABadRow() {
      assertThat(readAs("whole", "Whole,A,5.00,,EUR,", "Whole,B,,,EUR,")).isEmpty();
      assertThat(readAs("whole", "Whole,A,5.00,,EUR,", "Whole,B,1.00,,EUR,"))
          .isEqualTo("open open");
    }

    @Test
    void aScopeIsPartOfTheIdentityAndOfTheGroup() {
      readAs("scoped", "Scoped,A,5.00,,EUR,north");
      long north = lastEntries().get(0).groupId;

      assertThat(readAs("scoped", "Scoped,A,5.00,,EUR,south", "Scoped,A,5.00,,EUR,north"))
          .isEqualTo("open duplicate");
      assertThat(lastEntries().get(0).groupId).isNotEqualTo(north);
    }

    @Test
    void groupingIsExactButForTrimmingAndComposition() {
      read("Caf\u00e9,A,1.00,,EUR,", " Cafe\u0301 ,B,1.00,,EUR,", "CAF\u00c9,C,1.00,,EUR,");
      List<Long> groups = lastEntries().stream().map(entry -> entry.groupId).toList();
      assertThat(groups.get(1)).isEqualTo(groups.get(0)).isNotEqualTo(groups.get(2));
    }

    @Test
    void aCorrectedInvoiceIsHeldIfItsPredecessorIsCounted() {
      assertThat(readText("plain", eInvoice("R-1", "380", "100.00", "none"))).isEqualTo("open");
      long predecessor = lastEntries().get(0).id;

      assertThat(readText("plain", eInvoice("R-2", "384", "90.00", "R-1"))).isEqualTo("held");
      assertThat(lastEntries().get(0).relatedId).isEqualTo(predecessor);
      assertThat(readText("plain", eInvoice("R-3", "384", "80.00", "R-0"))).isEqualTo("open");
    }

    @Test
    void anInvoiceThatComesAfterItsCorrectionIsHeld() {
      assertThat(readText("plain", eInvoice("L-2", "384", "90.00", "L-1"))).isEqualTo("open");
      long correction = lastEntries().get(0).id;

      assertThat(readText("plain", eInvoice("L-1", "380", "100.00", "none"))).isEqualTo("held");
      assertThat(lastEntries().get(0).relatedId).isEqualTo(correction);
    }

    @Test
    void aResortedResavedYearToDateExportAddsOnlyItsNewRows() {
      readText(
          "plain",
          """
          Supplier,Invoice No,Date,Amount,Description
          Year North,000417,2026-01-15,"1,250.00",Freight
          Year North,000417,2026-01-15,"1,250.00",Storage
          Year South,S-9,2026-02-03,-80.50,Refund
          Year North,000502,2026-02-20,300.10,Freight
          """);

      String resaved =
          """
          \uFEFFDate;Supplier;Amount;Invoice No;Description
          25.03.2026;Year South;42,75;S-12;Paper
          20.02.2026;Year North;300,1;502;Freight
          03.02.2026;Year South;-80,5;S-9;Refund
          15.01.2026;Year North;1250;417;Storage
          15.01.2026;Year North;1250;417;Freight
          """;
      assertThat(readText("plain", resaved.replace("\n", "\r\n")))
          .isEqualTo("open duplicate duplicate duplicate duplicate");
    }

    @Test
    void charactersThatADatabaseRefusesDoNotBlockTheInbox() {
      String json =
          "[{\"companyId\": \"Odd\\u0000\\ud800\", \"invoiceId\": \"%s\\u0000\", \"amount\": \"1.00\", \"n\\u0000\": \"\\udc00\"},"
              + " {\"companyId\": \"Odd\", \"invoiceId\": \"X\", \"amount\": \"1\\u0000x\\ud800\"}]";
      assertThat(readText("plain", json.replace("%s", "A"))).isEqualTo("open rejected");
      assertThat(readText("plain", json.replace("%s", "B"))).isEqualTo("open rejected");
    }
  }
}
