package invoiceaggregator.store;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Postgres;
import invoiceaggregator.testing.Sql;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** PostgreSQL plans a large batch by what it learnt while the store was nearly empty. */
class StaleStatisticsTest {
  private static final int ROWS = 900;
  private static final Pattern WASTED = Pattern.compile("Rows Removed by Join Filter: (\\d+)");

  @Test
  void noStatementComparesEachRowWithEveryOther(@TempDir Path folder) {
    try (Home home = new Home(folder, Database.POSTGRES).set("completion.size", 2)) {
      String alter = "ALTER DATABASE " + Sql.of(home).rows("SELECT current_database()").get(0);
      Sql.of(home)
          .run(
              alter + " SET session_preload_libraries = auto_explain",
              alter + " SET auto_explain.log_min_duration = 0",
              alter + " SET auto_explain.log_analyze = on",
              alter + " SET auto_explain.log_timing = off");
      home.start().read("first.csv", file(6, "F", 1)).flush();
      Sql.of(home).run("VACUUM ANALYZE");
      for (int n = 0; n < 12; n++) {
        // Often enough for the server to consider keeping its plans.
        home.read(n + ".csv", file(1, n + "-", 1)).flush();
      }

      home.fine("pause", "--deliveries");
      home.read("large.csv", file(ROWS, "L", 1)).read("corrected.csv", file(ROWS, "L", 2));
      home.read("unnumbered.csv", file(ROWS, "U", 3).replaceAll("U\\d+", ""));
      home.fine("search", "--state", "aggregated");
      home.fine("release", "--replace", "--batch", "corrected.csv");
      home.fine("resume");
      home.awaitCount(State.WAITING, 0).flush();
      home.fine("reconcile");
      home.set("retention.ids", "1ms").fine("purge");
    }

    List<String> plans = List.of(Postgres.shared().log().split("Query Text: "));
    assertThat(plans).hasSizeGreaterThan(ROWS);
    assertThat(plans.stream().filter(plan -> wasted(plan) > 5 * ROWS).limit(5)).isEmpty();
  }

  private static long wasted(String plan) {
    return WASTED.matcher(plan).results().mapToLong(rows -> Long.parseLong(rows.group(1))).sum();
  }

  private static String file(int rows, String prefix, int amount) {
    return IntStream.range(0, rows)
        .mapToObj(n -> "C%d,%s%d,%d%03d,2026-12-31\n".formatted(n / 5, prefix, n, amount, n))
        .collect(Collectors.joining("", "companyId,invoiceId,amount,invoiceDate\n", ""));
  }
}
