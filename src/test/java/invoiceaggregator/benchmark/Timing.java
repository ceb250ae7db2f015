package invoiceaggregator.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * Seconds from the first file read: to the last entry committed, and to the last aggregate file on
 * disk with the idle timeout left out.
 */
record Timing(long entries, double intake, double job) {
  static Timing median(int runs, Callable<Timing> run) throws Exception {
    List<Timing> all = new ArrayList<>();
    while (all.size() < runs) {
      all.add(run.call());
    }
    return median(all);
  }

  static Timing median(List<Timing> all) {
    return new Timing(
        all.get(0).entries, Bench.median(all, Timing::intake), Bench.median(all, Timing::job));
  }

  double intakeRate() {
    return entries / intake;
  }

  double jobRate() {
    return entries / job;
  }

  String describe() {
    return Table.text("whole job %.1f s; intake %.1f s, %s", job, intake, Table.rate(intakeRate()));
  }
}
