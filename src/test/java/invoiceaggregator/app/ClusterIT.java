package invoiceaggregator.app;

import static invoiceaggregator.testing.Home.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Jar;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Outbox.Aggregate;
import invoiceaggregator.testing.Sum;
import invoiceaggregator.testing.Workload;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One cluster goes through every fault in turn, since starting it is most of the cost. */
class ClusterIT {
  private static final int ROWS = 1000;
  private static final int COMPANIES = 30;
  private static final String GATE = "Gate";

  @TempDir Path folder;
  private Cluster cluster;
  private final Map<String, Sum> expected = new HashMap<>();
  private final List<CompletableFuture<Void>> posts = new ArrayList<>();
  private int seed;
  private long sent;

  @Test
  void totalsAreExactThroughAFreezeADeathAndADatabaseCrash() throws Exception {
    try (Cluster started = new Cluster(folder)) {
      cluster = started;
      try {
        cluster.start();
        drop(cluster.own, "gate.csv", List.of(gateRow()));
        feedEveryWay(cluster.members);
        awaitAllRead();

        freezeANode();
        killANode();
        // A crash resets this count.
        assertThat(Cluster.value(cluster.store, "SELECT sum(deadlocks) FROM pg_stat_database"))
            .isEqualTo("0");
        crashTheDatabase();

        assertExact();
      } finally {
        System.err.println(cluster.logs());
      }
    }
  }

  private void freezeANode() throws Exception {
    Cluster.Member frozen;
    try (Connection gate = closeGate()) {
      frozen = readUpToTheGate("frozen.csv");
      frozen.process().freeze();
      // Its session now gets the companies' locks, and keeps them.
      gate.rollback();
    }
    feedEveryWay(cluster.members.stream().filter(member -> !member.equals(frozen)).toList());
    awaitTakeOver("frozen.csv", frozen);
    frozen.process().thaw();
    cluster.post(frozen, "thawed", csv(fresh())).join();
    sent += ROWS;
    awaitAllRead();
  }

  private void killANode() throws Exception {
    Cluster.Member killed;
    try (Connection gate = closeGate()) {
      killed = readUpToTheGate("killed.csv");
      killed.process().kill();
      gate.rollback();
    }
    feedEveryWay(alive());
    awaitTakeOver("killed.csv", killed);
    awaitAllRead();
  }

  private void crashTheDatabase() throws Exception {
    try (Connection unused = closeGate()) {
      readUpToTheGate("crash.csv");
      feedEveryWay(alive());
      cluster.postgres.restartImmediate();
    }
    awaitAllRead();
  }

  private void assertExact() throws Exception {
    Jar commands = cluster.members.get(0).jar();
    commands.run("flush").assertStatus(0);
    Outbox files = Outbox.in(cluster.shared.resolve("outbox"));
    for (Outbox outbox : List.of(files, Outbox.at(cluster.receiver))) {
      await().until(() -> outbox.size() >= COMPANIES + 1);
      assertThat(outbox.aggregates()).extracting(Aggregate::companyId).doesNotHaveDuplicates();
      outbox.assertMatches(expected);
    }
    long distinct = expected.values().stream().mapToLong(Sum::count).sum();
    JsonNode entries = commands.run("status", "--json").json().get("entries");
    assertThat(entries.get("received").asLong()).isEqualTo(sent);
    assertThat(entries.get("aggregated").asLong()).isEqualTo(distinct);
    assertThat(entries.get("duplicate").asLong()).isEqualTo(sent - distinct);
    commands.run("reconcile").assertStatus(0);
    assertThat(
            Cluster.value(cluster.staging, "SELECT count(*) FROM invoice_in WHERE status = 'DONE'"))
        .isEqualTo(Integer.toString(4 * ROWS));
    assertThat(cluster.shared.resolve("rejected")).isEmptyDirectory();
    assertThat(cluster.own.resolve("rejected")).isEmptyDirectory();
    assertThat(alive()).hasSize(2);
    assertThat(cluster.logs()).doesNotContain(" ERROR ");
  }

  /** Sends the same new entries to both inboxes, to the table and to each node, in other orders. */
  private void feedEveryWay(List<Cluster.Member> members) throws SQLException {
    List<Workload.Row> rows = fresh();
    var random = new Random(seed);
    for (Cluster.Member member : members) {
      Collections.shuffle(rows, random);
      posts.add(cluster.post(member, seed + "-" + member.port(), csv(rows)));
    }
    Collections.shuffle(rows, random);
    drop(cluster.shared, seed + ".csv", rows);
    drop(cluster.own, seed + ".csv", rows);
    cluster.stage(rows);
    sent += (members.size() + 1L) * ROWS;
  }

  /** Makes any slice with an entry of the gate's company wait, until the connection lets go. */
  private Connection closeGate() throws SQLException {
    Connection gate = DriverManager.getConnection(cluster.store);
    gate.setAutoCommit(false);
    try (var sql = gate.createStatement()) {
      assertThat(sql.executeUpdate("UPDATE company SET name = name WHERE name = '" + GATE + "'"))
          .isOne();
    }
    return gate;
  }

  /** Drops entries that come no other way, and returns the node that is stuck halfway in them. */
  private Cluster.Member readUpToTheGate(String name) throws Exception {
    List<Workload.Row> rows = fresh();
    rows.add(ROWS / 2, gateRow());
    drop(cluster.shared, name, rows);
    String owner =
        poll()
            .until(
                () ->
                    Cluster.value(
                        cluster.store,
                        "SELECT owner FROM batch, pg_stat_activity WHERE name = '"
                            + name
                            + "' AND next_ordinal >= 400"
                            + " AND application_name LIKE '%' || owner AND wait_event_type = 'Lock'"),
                Objects::nonNull);
    for (Cluster.Member member : cluster.members) {
      if (member.id().equals(owner)) {
        return member;
      }
    }
    throw new AssertionError("No node is " + owner);
  }

  private void awaitTakeOver(String name, Cluster.Member from) throws IOException {
    String query =
        "SELECT 1 FROM batch WHERE name = '"
            + name
            + "' AND (stage = 'READ' OR owner <> '"
            + from.id()
            + "')";
    poll().until(() -> Cluster.value(cluster.store, query) != null);
  }

  private void awaitAllRead() {
    posts.forEach(CompletableFuture::join);
    poll()
        .until(
            () ->
                Cluster.value(cluster.staging, "SELECT 1 FROM invoice_in WHERE status = 'NEW'")
                    == null);
    for (Path folders : List.of(cluster.shared, cluster.own)) {
      poll()
          .untilAsserted(
              () -> {
                assertThat(folders.resolve("inbox").toFile().list()).containsExactly(".taken");
                assertThat(folders.resolve("inbox/.taken")).isEmptyDirectory();
              });
    }
  }

  private static ConditionFactory poll() {
    return await().pollInterval(Duration.ofMillis(200));
  }

  private List<Cluster.Member> alive() {
    return cluster.members.stream().filter(member -> member.process().isAlive()).toList();
  }

  private List<Workload.Row> fresh() {
    Workload workload = Workload.of(ROWS, COMPANIES).withSeed(++seed);
    workload.expected().forEach((company, sum) -> expected.merge(company, sum, Sum::plus));
    return IntStream.range(0, ROWS)
        .mapToObj(workload::row)
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private Workload.Row gateRow() {
    expected.merge(GATE, new Sum(1, BigDecimal.ONE), Sum::plus);
    return new Workload.Row("G" + seed, GATE, LocalDate.of(2026, 1, 1), BigDecimal.ONE, "Toll");
  }

  private void drop(Path folders, String name, List<Workload.Row> rows) {
    Inbox.drop(folders.resolve("inbox"), name, csv(rows));
    sent += rows.size();
  }

  private static String csv(List<Workload.Row> rows) {
    return rows.stream()
        .map(Workload.Row::csv)
        .collect(Collectors.joining("\n", Workload.HEADER + "\n", "\n"));
  }
}
