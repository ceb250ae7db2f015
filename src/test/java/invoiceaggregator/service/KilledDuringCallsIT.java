package invoiceaggregator.service;

import static invoiceaggregator.testing.Home.await;
import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Jar;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Receiver.Answer;
import invoiceaggregator.testing.Workload;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class KilledDuringCallsIT {
  @TempDir Path folder;
  @AutoClose final Receiver service = Receiver.start();

  @ParameterizedTest
  @EnumSource
  void callsRepeatWithTheirKeyAndEachEntryCountsOnce(Database database) {
    Jar jar =
        Jar.in(folder)
            .set(database.settings())
            .set("invoices.service.url", service.url())
            .set("invoices.inbox.settle", "0")
            .set("invoices.console.enabled", false);
    var answers = new AtomicInteger(150);
    service.handle(call -> answers.getAndDecrement() > 0 ? Answer.json("{}") : Answer.never());
    var expected = Workload.of(400, 7).withFiles(2).writeTo(jar.inbox());
    try (Jar.Running running = jar.start("run")) {
      await().until(() -> answers.get() <= -16);
      running.kill();
    }

    service.answer(Answer.json("{}"));
    jar.run("run", "--once").assertStatus(0);

    Outbox.in(jar.outbox()).assertMatches(expected);
    assertThat(service.requests()).hasSizeGreaterThanOrEqualTo(400 + 16);
    assertThat(
            service.requests().stream()
                .map(call -> Worker.invoice(call) + call.header("Idempotency-Key"))
                .distinct())
        .hasSize(400);
  }
}
