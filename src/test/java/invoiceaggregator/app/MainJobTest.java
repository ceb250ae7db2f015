package invoiceaggregator.app;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Workload;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class MainJobTest {
  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void runOnceDeliversEveryEntryOnceToBothSinks(Database database) {
    try (Receiver receiver = Receiver.start();
        Home home =
            new Home(folder, database)
                .set("delivery.http.url", receiver.url())
                .set("intake.slice-size", 170)) {
      var expected = Workload.of(3000, 40).writeTo(home.inbox());

      assertThat(home.runOnce()).isEqualTo(RunOnce.Outcome.DONE);

      home.outbox().assertMatches(expected);
      Outbox.at(receiver).assertMatches(expected);
      assertThat(Outbox.totalsLines(folder.resolve("outbox"))).hasSize(40);
    }
  }

  @ParameterizedTest
  @EnumSource
  void entriesWaitForTheServiceAndThenForTheTimeout(Database database) {
    try (Receiver service = Receiver.start();
        Home home = new Home(folder, database).set("service.url", service.url())) {
      service.answer(Receiver.Answer.json("{\"costCentre\": \"7\"}"));
      home.start()
          .read("a.csv", "companyId,invoiceId,amount\nC1,A-1,12.30\nC1,A-2,1.00\n")
          .awaitCount(State.OPEN, 2);

      home.advance(Duration.ofMinutes(5));

      Home.await().until(() -> home.outbox().size() == 1);
      assertThat(home.outbox().documents().get(0).at("/entries/0/result/costCentre").asText())
          .isEqualTo("7");
    }
  }
}
