package invoiceaggregator.delivery;

import static invoiceaggregator.model.SpreadsheetText.guard;
import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.Money;
import invoiceaggregator.model.Times;
import invoiceaggregator.store.Controls.Pause;
import invoiceaggregator.store.Store;
import invoiceaggregator.work.Loop;
import invoiceaggregator.work.NewFile;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.LocalDate;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Rebuilds a day's totals file from the store whenever that day has more aggregates. */
public final class TotalsFiles implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(TotalsFiles.class);

  private final Store store;
  private final Path folder;
  private final String nodeId;
  private final Clock clock;
  private final Loop loop = new Loop("Writing the totals file", this::step);
  private final Map<String, Long> written = new HashMap<>();

  public TotalsFiles(Store store, Path folder, String nodeId, Clock clock) {
    this.store = store;
    this.folder = folder;
    this.nodeId = nodeId;
    this.clock = clock;
    written.putAll(store.read(tx -> tx.controls().totalsWritten()));
  }

  public void start() {
    loop.start();
  }

  public void wake() {
    loop.wake();
  }

  private long step() throws IOException {
    long began = System.nanoTime();
    update();
    // A day with very many aggregates must not keep a core busy.
    return Math.max(
        2 * Loop.POLL_MILLIS, 4 * TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - began));
  }

  /** Brings the files up to date now. */
  public synchronized void update() throws IOException {
    String today = Times.day(clock.millis());
    Map<String, Long> sealed =
        store.read(
            tx -> tx.controls().isPaused(Pause.DELIVERIES) ? Map.of() : tx.ledger().sealedByDay());
    for (Map.Entry<String, Long> day : sealed.entrySet()) {
      Path file = folder.resolve("totals-" + day.getKey() + ".csv");
      boolean current = day.getValue().equals(written.get(day.getKey()));
      if (current && (!day.getKey().equals(today) || Files.exists(file))) {
        continue;
      }
      if (written.containsKey(day.getKey()) && !Files.exists(file)) {
        LOG.info("{} has gone from the outbox, and is written again in full", file.getFileName());
      }
      NewFile.write(file, "totals." + nodeId, out -> write(LocalDate.parse(day.getKey()), out));
      NewFile.sync(folder);
      store.change(tx -> tx.controls().totalsWritten(day.getKey(), day.getValue()));
      written.put(day.getKey(), day.getValue());
    }
  }

  private void write(LocalDate day, OutputStream out) throws IOException {
    try (CsvWriter csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .build(new OutputStreamWriter(out, UTF_8))) {
      csv.writeRecord(
          "aggregateId",
          "companyId",
          "sequence",
          "currency",
          "total",
          "entryCount",
          "completedAt",
          "key");
      store.look(tx -> tx.groups().sealedOn(day, aggregate -> writeLines(csv, aggregate)));
    }
  }

  private static void writeLines(CsvWriter csv, Group aggregate) {
    aggregate
        .totals
        .byCurrency()
        .forEach(
            (currency, sum) ->
                csv.writeRecord(
                    aggregate.aggregateId(),
                    guard(Objects.toString(aggregate.companyId, "")),
                    Long.toString(aggregate.sequence),
                    currency,
                    Money.text(sum.amount(), currency),
                    Long.toString(sum.count()),
                    Times.text(aggregate.completedAt),
                    aggregate.key));
  }

  @Override
  public void close() {
    loop.close();
  }
}
