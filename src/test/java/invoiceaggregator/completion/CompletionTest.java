package invoiceaggregator.completion;

import static invoiceaggregator.testing.Home.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import invoiceaggregator.app.RunOnce;
import invoiceaggregator.model.State;
import invoiceaggregator.store.Sealing;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Outbox.Aggregate;
import invoiceaggregator.testing.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class CompletionTest {
  private static final String HEADER = "companyId,invoiceId,amount,currency\n";

  @TempDir Path folder;

  private static List<String> awaitSealed(Home home, int count) {
    await().until(() -> home.outbox().size() >= count);
    return home.outbox().aggregates().stream()
        .map(
            a ->
                a.companyId()
                    + " #"
                    + a.sequence()
                    + ": "
                    + a.entryCount()
                    + " by "
                    + a.completedBy())
        .sorted()
        .toList();
  }

  @ParameterizedTest
  @EnumSource
  void sizeGivesExactlyThatManyAcrossSlicesAndFiles(Database database) {
    try (Home home =
        new Home(folder, database).set("completion.size", 7).set("intake.slice-size", 10)) {
      var expected = Workload.of(200, 3).withFiles(4).writeTo(home.inbox());

      assertThat(home.runOnce()).isEqualTo(RunOnce.Outcome.DONE);

      home.outbox().assertMatches(expected);
      assertThat(home.outbox().aggregates())
          .allSatisfy(
              aggregate -> {
                long count = expected.get(aggregate.companyId()).count();
                boolean full = aggregate.sequence() <= count / 7;
                assertThat(aggregate.entryCount()).isEqualTo(full ? 7 : count % 7);
                assertThat(aggregate.completedBy()).isEqualTo(full ? "size" : "flush");
              });
    }
  }

  @ParameterizedTest
  @EnumSource
  void theFirstRuleThatIsDueWins(Database database) {
    try (Home home =
        new Home(folder, database)
            .set("completion.timeout", "30m")
            .set("completion.size", 4)
            .set("completion.max-age", "1h")
            .set("completion.schedule", "09:00")
            .set("completion.zone", "Asia/Tokyo")) {
      home.clock.set(Instant.parse("2031-05-05T22:40:00Z"));
      home.start()
          .read("0740.csv", HEADER + "Quiet,1,1,EUR\nOld,1,1,EUR\nFull,1,1,EUR\nFull,2,1,EUR\n");
      home.advance(Duration.ofMinutes(25))
          .read("0805.csv", HEADER + "Old,2,1,EUR\nFull,3,1,EUR\nFull,4,1,EUR\n");
      assertThat(awaitSealed(home, 1)).containsExactly("Full #1: 4 by size");

      home.advance(Duration.ofMinutes(25)).read("0830.csv", HEADER + "Old,3,1,EUR\n");
      assertThat(awaitSealed(home, 2)).hasSize(2).contains("Quiet #1: 1 by timeout");

      home.advance(Duration.ofMinutes(15));
      assertThat(awaitSealed(home, 3)).contains("Old #1: 3 by max-age");

      home.read("0845.csv", HEADER + "Old,4,1,EUR\n").advance(Duration.ofMinutes(16));
      assertThat(awaitSealed(home, 4)).hasSize(4).contains("Old #2: 1 by schedule");
    }
  }

  @ParameterizedTest
  @EnumSource
  void timesMissedWhileDownFireOnceBeforeNewEntriesJoin(Database database) {
    int companies = Sealing.STEP + 50;
    try (Home home =
        new Home(folder, database)
            .set("completion.timeout", "off")
            .set("completion.schedule", "09:00,17:30")
            .set("completion.zone", "UTC")) {
      home.clock.set(Instant.parse("2031-05-05T10:00:00Z"));
      home.start().command("pause", "--deliveries");
      home.read(
          "a.csv",
          HEADER
              + IntStream.range(0, companies)
                  .mapToObj(n -> "C" + n + ",A,1,EUR\n")
                  .collect(Collectors.joining()));
      home.close();
      home.clock.advance(Duration.ofDays(21));
      Inbox.drop(home.inbox(), "b.csv", HEADER + "C0,B,1,EUR\nC999,B,1,EUR\n");

      home.start();

      assertThat(home.count(State.AGGREGATED)).isEqualTo(companies);
      home.awaitCount(State.OPEN, 2).advance(Duration.ofHours(8)).awaitCount(State.OPEN, 0);
      home.close();
      home.clock.advance(Duration.ofDays(3));
      assertThat(home.start().status().deliveries().get("file").pending())
          .as("aggregates, none of them empty")
          .isEqualTo(companies + 2);
    }
  }

  @ParameterizedTest
  @EnumSource
  void aTimeThatTheClockRepeatsSealsOnce(Database database) {
    try (Home home =
        new Home(folder, database)
            .set("completion.timeout", "off")
            .set("completion.schedule", "02:30")
            .set("completion.zone", "Europe/Berlin")) {
      home.clock.set(Instant.parse("2031-10-26T00:20:00Z"));
      home.start()
          .read("a.csv", HEADER + "C1,1,1,EUR\n")
          .advance(Duration.ofMinutes(15))
          .awaitCount(State.AGGREGATED, 1);
      home.read("b.csv", HEADER + "C1,2,1,EUR\n").advance(Duration.ofHours(1));
      home.restart().read("c.csv", HEADER + "C1,3,1,EUR\n").advance(Duration.ofDays(1));

      assertThat(awaitSealed(home, 2))
          .containsExactly("C1 #1: 1 by schedule", "C1 #2: 2 by schedule");
    }
  }

  @ParameterizedTest
  @EnumSource
  void keysMayHaveSeveralPartsAndAnEntryWithoutOneIsHeld(Database database) {
    try (Home home = new Home(folder, database).set("correlation", "companyId, currency, site")) {
      Inbox.drop(
          home.inbox(),
          "a.csv",
          "companyId,invoiceId,amount,currency,site\nC1,1,1,EUR,North\nC1,2,2,EUR,North\nC1,3,4,GBP,North\nC1,4,8,EUR,South\nC1,5,16,EUR,\n");

      assertThat(home.runOnce()).isEqualTo(RunOnce.Outcome.NEEDS_A_PERSON);

      assertThat(home.outbox().aggregates())
          .extracting(Aggregate::key, Aggregate::entryCount)
          .containsExactlyInAnyOrder(
              tuple("{\"companyId\":\"C1\",\"currency\":\"EUR\",\"site\":\"North\"}", 2L),
              tuple("{\"companyId\":\"C1\",\"currency\":\"GBP\",\"site\":\"North\"}", 1L),
              tuple("{\"companyId\":\"C1\",\"currency\":\"EUR\",\"site\":\"South\"}", 1L));
      assertThat(home.command("status", "--json").json().at("/entries/held").asInt()).isEqualTo(1);
    }
  }
}
