package invoiceaggregator.faults;

import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Sum;
import invoiceaggregator.testing.Workload;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;

/** Feeds a running jar, and knows what its sinks must have got by now. */
final class Feed {
  private static final int COMPANIES = 20;

  private final Path inbox;
  private final Map<String, Sum> expected = new TreeMap<>();
  private int seed;
  private long entries;

  Feed(Path inbox) {
    this.inbox = inbox;
  }

  /** Drops two files of new entries, the second with a few of the first again. */
  void drop(int count) {
    drop(count, inbox);
  }

  void drop(int count, Path folder) {
    Workload.of(count, COMPANIES)
        .withFiles(2)
        .withSeed(++seed)
        .writeTo(folder)
        .forEach((company, sum) -> expected.merge(company, sum, Sum::plus));
    entries += count;
  }

  long entries() {
    return entries;
  }

  /** Waits until every entry has arrived, and fails unless each has arrived once. */
  void awaitIn(Outbox sink) {
    Home.await()
        .pollInterval(Duration.ofMillis(200))
        .untilAsserted(() -> sink.assertMatches(expected));
  }
}
