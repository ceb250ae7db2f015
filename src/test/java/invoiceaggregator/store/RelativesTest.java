package invoiceaggregator.store;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Invoice;
import invoiceaggregator.store.Relatives.Question;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RelativesTest {
  private static final String REPEATED = "companyId,invoiceId,amount\nC,A,1\nC,A,2\nC,A,3\n";

  @ParameterizedTest
  @EnumSource
  void unansweredRowsAreFoundBehindMoreAnsweredOnesThanTheLimit(
      Database database, @TempDir Path folder) {
    try (Home home = new Home(folder, database).start()) {
      home.read("a.csv", REPEATED + "C,A,4\nC,A,5\nC,A,6\nC,B,7\n").read("b.csv", REPEATED);
      Question fromB = new Question(Invoice.of(null, "C", "A"), 2);
      Question fromNone = new Question(fromB.invoice(), 0);
      Question another = new Question(Invoice.of(null, "C", "B"), 2);
      Question unknown = new Question(Invoice.of(null, "C", "Z"), 2);

      Map<Question, List<Long>> rows =
          home.service()
              .store()
              .read(
                  tx ->
                      new Relatives(tx).unanswered(List.of(fromB, fromNone, another, unknown), 2));

      assertThat(rows.get(fromB)).map(Ids::entry).containsExactly("E1-3", "E1-4");
      assertThat(rows.get(fromNone)).map(Ids::entry).containsExactly("E1-0", "E1-1");
      assertThat(rows.get(another)).map(Ids::entry).containsExactly("E1-6");
      assertThat(rows.get(unknown)).isEmpty();
    }
  }
}
