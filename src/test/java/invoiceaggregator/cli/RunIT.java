package invoiceaggregator.cli;

import static invoiceaggregator.testing.Home.await;
import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Jar;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Receiver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunIT {
  private static final String HEADER = "companyId,invoiceId,amount\n";

  @TempDir Path home;

  @Test
  void theDemoDeliversTheSamplesAndPrintsTheirTotals() {
    Jar.Result demo = Jar.in(home).run("demo").assertStatus(0);

    assertThat(Outbox.in(home.resolve("outbox")).aggregates())
        .isNotEmpty()
        .allSatisfy(
            aggregate -> {
              assertThat(demo.stdout()).contains(aggregate.companyId());
              aggregate
                  .totals()
                  .forEach(
                      (currency, sum) -> assertThat(demo.stdout()).contains(currency + " " + sum));
            });
  }

  @Test
  void theDemoTakesNoSettingsFileThatCouldNameARealStore() throws IOException {
    Path store = home.resolve("real.db");
    Path config =
        Files.writeString(
            home.resolve("real.properties"), "invoices.database.url=jdbc:sqlite:" + store);

    assertThat(Jar.in(home).run("demo", "--config", config.toString()).assertStatus(2).stderr())
        .contains("no settings file");
    assertThat(store).doesNotExist();
  }

  @Test
  void aSecondRunIsRefusedAndSigtermLeavesGroupsOpenAndLogsNoSecret() {
    try (Receiver receiver = Receiver.start().answer(Receiver.Answer.drop())) {
      Jar jar =
          Jar.in(home)
              .set("invoices.inbox.settle", "0")
              .set("invoices.completion.size", 2)
              .set("invoices.delivery.http.url", receiver.url() + "/in?token=hunter2")
              .set("invoices.delivery.http.headers.Authorization", "Bearer hunter2")
              .set("invoices.delivery.http.secret", "hunter2");
      try (Jar.Running service = jar.start("run").awaitLog("Started")) {
        Inbox.drop(jar.inbox(), "a.csv", HEADER + "C1,A,1.00\nC1,B,2.00\nC2,A,4.00\n");
        service.awaitLog("a.csv (B1)").awaitLog("Deliveries to http");

        assertThat(jar.run("run").assertStatus(1).stderr())
            .contains("already running")
            .hasLineCount(1);

        receiver.answer(Receiver.Answer.never());
        await().until(() -> receiver.inFlight() == 1);
        String log = service.terminate().assertStatus(0).stderr();
        assertThat(log).contains("Stopped").doesNotContain("hunter2", "  at ");
      }

      var status = jar.run("status", "--json").assertStatus(0).json();
      assertThat(status.at("/groups/open").asInt()).isOne();
      assertThat(status.at("/deliveries/http/pending").asInt()).isOne();
    }
  }

  @Test
  void sigtermDuringTheStartIsAnOrderlyStop() {
    try (Jar.Running service = Jar.in(home).start("run")) {
      await().until(() -> Files.exists(home.resolve("data/invoices.db")));

      assertThat(service.terminate().assertStatus(0).stderr().lines())
          .allMatch(line -> line.matches("\\S+Z INFO .*"))
          .last()
          .asString()
          .endsWith("Stopped");
    }
  }

  @Test
  void theExitStatusSaysWhetherAPersonIsNeeded() {
    try (Receiver receiver = Receiver.start()) {
      Jar jar =
          Jar.in(home)
              .set("invoices.inbox.settle", "0")
              .set("invoices.delivery.http.url", receiver.url());

      Inbox.drop(jar.inbox(), "a.csv", HEADER + "C1,A,1.00\nC1,B,oops\n");
      jar.run("run", "--once").assertStatus(3);

      receiver.answer(Receiver.Answer.status(410));
      Inbox.drop(jar.inbox(), "b.csv", HEADER + "C1,C,1.00\n");
      assertThat(jar.run("run", "--once").assertStatus(1).stderr()).contains("1 blocked");

      jar.run("run", "--twice").assertStatus(2);
      jar.set("invoices.inbox.setle", "1s").run("run").assertStatus(2);
    }
  }
}
