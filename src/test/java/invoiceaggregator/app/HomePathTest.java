package invoiceaggregator.app;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Workload;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HomePathTest {
  @Test
  void aHomeMayHaveAnyName(@TempDir Path parent) {
    String name = "R&D #1 + 100% a%20b what?x=1 ${body} {{key}} RAW(x) @@25 [a];b:c 'd' \"e\"";
    try (Home home = new Home(parent.resolve(name), Database.SQLITE)) {
      var expected = Workload.of(20, 3).withFiles(2).writeTo(home.inbox());

      assertThat(home.runOnce()).isEqualTo(RunOnce.Outcome.DONE);

      home.outbox().assertMatches(expected);
      assertThat(home.command("status", "--json").json().at("/entries/aggregated").asInt())
          .isEqualTo(20);
      assertThat(home.folder.resolve("data/invoices.db")).exists();
      assertThat(parent.toFile().list()).containsExactly(name);
    }
  }
}
