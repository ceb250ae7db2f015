package invoiceaggregator.faults;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Jar;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Programs;
import invoiceaggregator.testing.Receiver;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Steady input for a long time. Its name keeps it out of the build; scripts/soak runs it. */
class Soak {
  private static final int ENTRIES_PER_SECOND = 500;
  private static final int SAMPLES = 20;
  private static final long KB = 1024;

  private record Sample(long second, long entries, long heap, long threads, long files, long wal) {}

  @TempDir Path home;

  @Test
  void resourcesStayFlat() throws Exception {
    int seconds = 60 * Integer.getInteger("minutes", 1);
    List<Sample> samples = new ArrayList<>();
    try (Receiver receiver = Receiver.start()) {
      Jar jar =
          Jar.in(home)
              .withoutQuickStart()
              .set("invoices.completion.max-age", "5s")
              .set("invoices.delivery.http.url", receiver.url());
      Feed feed = new Feed(jar.inbox());
      try (Jar.Running service = jar.start("run").awaitLog("Started")) {
        System.out.println("  second    entries    heap KB  threads  open files     WAL KB");
        long began = System.nanoTime();
        for (int second = 1; second <= seconds; second++) {
          feed.drop(ENTRIES_PER_SECOND);
          TimeUnit.NANOSECONDS.sleep(began + TimeUnit.SECONDS.toNanos(second) - System.nanoTime());
          if (second % (seconds / SAMPLES) == 0) {
            samples.add(sample(service.pid(), second, feed.entries()));
          }
        }
        feed.awaitIn(Outbox.in(jar.outbox()));
        feed.awaitIn(Outbox.at(receiver));
        assertThat(service.terminate().assertStatus(0).stderr())
            .doesNotContain(" WARN ", " ERROR ");
        System.out.printf("Both sinks have each of the %d entries once.%n", feed.entries());
      }
    }
    assertFlat("heap", samples, Sample::heap, 4 * KB * KB);
    assertFlat("threads", samples, Sample::threads, 4);
    assertFlat("open files", samples, Sample::files, 8);
    // The log grows to this before its first checkpoint.
    assertFlat("WAL", samples, Sample::wal, 8 * KB * KB);
  }

  private Sample sample(long pid, long second, long entries) throws IOException {
    // The histogram collects the garbage first, and ends with the total of what is left.
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    String histogram =
        Programs.run(List.of(jcmd, Long.toString(pid), "GC.class_histogram")).strip();
    Sample sample =
        new Sample(
            second,
            entries,
            Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)),
            new File("/proc/" + pid + "/task").list().length,
            new File("/proc/" + pid + "/fd").list().length,
            Files.size(home.resolve("data/invoices.db-wal")));
    System.out.printf(
        "%8d %10d %10d %8d %11d %10d%n",
        second, entries, sample.heap / KB, sample.threads, sample.files, sample.wal / KB);
    return sample;
  }

  /** The first quarter is for warming up. The last must be like the second. */
  private static void assertFlat(
      String what, List<Sample> samples, ToLongFunction<Sample> measure, long slack) {
    long early = median(samples.subList(SAMPLES / 4, SAMPLES / 2), measure);
    long late = median(samples.subList(SAMPLES * 3 / 4, SAMPLES), measure);
    assertThat(late).as("%s, which was %d", what, early).isLessThanOrEqualTo(early + slack);
  }

  private static long median(List<Sample> samples, ToLongFunction<Sample> measure) {
    return samples.stream().mapToLong(measure).sorted().toArray()[samples.size() / 2];
  }
}
