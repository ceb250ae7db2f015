package invoiceaggregator.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Postgres;
import invoiceaggregator.testing.Sum;
import invoiceaggregator.testing.Workload;
import invoiceaggregator.testing.Workload.Row;
import java.math.BigDecimal;

/** A whole file that is sent again with other amounts, from its arrival to its retention. */
final class Repairs {
  private final Bench bench;
  private final Workload workload;
  private final int corrected;

  Repairs(Bench bench) {
    this.bench = bench;
    this.workload = bench.workload(300_000);
    this.corrected = workload.entries() / 3;
  }

  void run() throws Exception {
    try (Input first = Input.of(bench, Format.CSV, workload.entries(), 3, workload::row);
        Input fix = Input.of(bench, Format.CSV, corrected, 1, this::raisedByOneCent);
        Postgres server = Postgres.start()) {
      repair("SQLite", new Trial(bench), first, fix);
      repair("PostgreSQL", new Trial(bench).on(server.newDatabase()), first, fix);
    }
  }

  /** Away from zero, since a row of the other sign would be no correction. */
  private Row raisedByOneCent(int n) {
    Row row = workload.row(n);
    BigDecimal amount = row.amount().add(BigDecimal.valueOf(row.amount().signum() < 0 ? -1 : 1, 2));
    return new Row(row.invoiceId(), row.companyId(), row.invoiceDate(), amount, row.description());
  }

  private void repair(String database, Trial trial, Input first, Input fix) throws Exception {
    BigDecimal wrong = BigDecimal.ZERO;
    for (int n = 0; n < corrected; n++) {
      wrong = wrong.add(workload.row(n).amount());
    }
    BigDecimal rest = first.sum().total().subtract(wrong);
    String batch = fix.files().get(0).getFileName().toString();
    String of = Table.text("%s, %,d of %,d entries: ", database, corrected, workload.entries());
    try (trial) {
      trial.withoutSettling().drop(first).runOnce().drop(fix);
      time(of + "holding their corrections", trial, 3, "run", "--once");
      time(of + "`release --replace`", trial, 0, "release", "--replace", "--batch", batch);
      time(of + "routing and delivering them", trial, 0, "run", "--once");
      trial.assertCounted(
          new Sum(first.sum().count() + 2L * corrected, rest.add(fix.sum().total())));
      time(of + "`withdraw`", trial, 0, "withdraw", batch);
      trial.runOnce().assertCounted(new Sum(first.sum().count() + 3L * corrected, rest));

      of = Table.text("%s, all %,d entries: ", database, first.sum().count() + 3L * corrected);
      time(of + "`reconcile`", trial, 0, "reconcile");
      time(of + "`purge`", trial.set("retention.ids", "1ms"), 0, "purge");
      assertThat(trial.status().at("/entries/received").longValue()).isZero();
    }
  }

  private void time(String what, Trial trial, int status, String... command) throws Exception {
    bench.quietDisk();
    long began = System.nanoTime();
    trial.jar.run(command).assertStatus(status);
    bench.table.figure(what, Table.text("%.1f s", Bench.secondsSince(began)));
  }
}
