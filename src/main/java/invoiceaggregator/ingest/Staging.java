package invoiceaggregator.ingest;

import invoiceaggregator.input.BadBatchException;
import invoiceaggregator.input.Reading;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Faults;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.State;
import invoiceaggregator.model.Tally;
import invoiceaggregator.store.Controls.Pause;
import invoiceaggregator.store.StagingRow;
import invoiceaggregator.store.StagingTable;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.StoreException;
import invoiceaggregator.work.Outage;
import invoiceaggregator.work.Threads;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.spi.ExceptionHandler;
import org.apache.camel.spi.PollingConsumerPollStrategy;
import org.apache.camel.spi.Registry;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The staging route's beans, which all run on its one thread. A poll's entries are committed, and
 * then its marks; after a fault in between the rows are read again, and the store knows them.
 */
public final class Staging implements PollingConsumerPollStrategy, ExceptionHandler {
  private static final Logger LOG = LoggerFactory.getLogger(Staging.class);

  // Without an index an empty poll reads the whole table, and must not keep its server busy.
  private static final int REST_PER_EMPTY_POLL = 20;
  private static final long LONGEST_REST = TimeUnit.SECONDS.toNanos(10);

  /** The table's name, the settings for its rows, and the most rows in a slice. */
  public record Setup(String name, Reading reading, int sliceSize) {}

  private final Store store;
  private final Intake intake;
  private final StagingTable table;
  private final String owner;
  private final Setup setup;
  private final String token;
  private final Outage outage;
  private final ExecutorService marker = Threads.pool("Marking staged rows", 1);
  private volatile boolean started;
  private volatile boolean drained;
  private volatile boolean storing;
  private volatile boolean failing;
  private @Nullable StagingEntries entries;
  private int mostRows;
  private boolean leased;
  private long beganAt;
  private long lastEmptyPoll;
  private long resumeAt = System.nanoTime();

  // Spares a run of full polls the rows that it has marked. Any other poll begins at the start
  // again, and so finds a row that was committed late with a lower key.
  private @Nullable Object after;

  public Staging(Store store, Intake intake, StagingTable table, String owner, Setup setup) {
    this.store = store;
    this.intake = intake;
    this.table = table;
    this.owner = owner;
    this.setup = setup;
    this.token = "table " + setup.name.toLowerCase(Locale.ROOT);
    this.outage = new Outage("Reading the staging table " + setup.name);
    this.mostRows = setup.sliceSize;
  }

  /** Offers the beans that routes/staging.camel.yaml refers to. */
  public void bind(Registry registry) {
    registry.bind("stagingConnection", table.dataSource());
    registry.bind("stagingPoll", this);
    registry.bind("newRows", new StagingQuery(table));
    registry.bind("commitRows", (Processor) this::commitRows);
  }

  public void start() {
    started = true;
  }

  /** Whether the last poll found no new row that is free to be read. */
  public boolean isDrained() {
    return drained;
  }

  /** Whether a slice is on its way to the store, with no fault since the last good poll. */
  public boolean isReading() {
    return storing && !failing;
  }

  @Override
  public boolean begin(Consumer consumer, Endpoint endpoint) {
    if (!started || intake.isClosed() || System.nanoTime() < resumeAt) {
      return false;
    }
    try {
      return beginPoll();
    } catch (SQLException e) {
      handleException(e);
      return false;
    }
  }

  private boolean beginPoll() throws SQLException {
    if (store.read(tx -> tx.controls().isPaused(Pause.INTAKE))) {
      release();
      drained = true;
      return false;
    }
    table.open();
    beganAt = System.nanoTime();
    if (!table.locksRows() && !leased && store.isShared()) {
      if (!table.hasNewRows()) {
        foundNothing();
        return false;
      }
      drained = false;
      leased = store.write(tx -> tx.controls().lease(token, owner));
      if (!leased) {
        return false;
      }
    }
    if (!table.begin(after, mostRows)) {
      table.end();
      foundNothing();
      return false;
    }
    return true;
  }

  private void commitRows(Exchange exchange) throws SQLException {
    List<?> read = Objects.requireNonNull(exchange.getIn().getBody(List.class));
    List<StagingRow> rows =
        read.stream().filter(Objects::nonNull).map(StagingRow.class::cast).toList();
    drained = false;
    storing = true;
    Slice slice = sliceOf(rows);
    Set<String> badKeys = new HashSet<>();
    for (int i = 0; i < rows.size(); i++) {
      if (slice.entries().get(i).entry.problem() != null) {
        badKeys.add(rows.get(i).keyText());
      }
    }
    report(slice.batch(), commitAndMark(slice, rows, badKeys));
    after = read.size() >= table.limit() ? rows.get(rows.size() - 1).key() : null;
    mostRows = rows.size() < read.size() ? rows.size() : Math.min(setup.sliceSize, 2 * mostRows);
  }

  /** Returns the stored entries. The marks are committed later, in {@link #commit}. */
  private List<EntryRecord> commitAndMark(Slice slice, List<StagingRow> rows, Set<String> badKeys)
      throws SQLException {
    if (!table.canMarkEarly()) {
      List<EntryRecord> stored = intake.commit(slice);
      table.mark(rows, badKeys);
      return stored;
    }
    // The table's database does its work while the store does.
    CompletableFuture<Void> marks = CompletableFuture.runAsync(() -> mark(rows, badKeys), marker);
    try {
      List<EntryRecord> stored = intake.commit(slice);
      marks.join();
      return stored;
    } catch (RuntimeException | Error e) {
      marks.exceptionally(alsoFailed -> null).join();
      // Rolled back here, since an error handler in the route could hide the fault from the poll.
      table.close();
      throw e;
    }
  }

  private void mark(List<StagingRow> rows, Set<String> badKeys) {
    try {
      table.mark(rows, badKeys);
    } catch (SQLException e) {
      throw new CompletionException(e);
    }
  }

  private Slice sliceOf(List<StagingRow> rows) throws SQLException {
    if (entries == null) {
      entries =
          new StagingEntries(
              store.write(
                  tx ->
                      tx.batches()
                          .endless(Batch.Kind.TABLE, setup.name, token, setup.reading.values())));
    }
    try {
      return entries.of(rows);
    } catch (BadBatchException e) {
      // No row is at fault, so all of them wait for the right settings.
      throw new SQLException(e.getMessage());
    }
  }

  private static void report(Batch batch, List<EntryRecord> stored) {
    Tally tally = new Tally();
    stored.forEach(record -> tally.of(record.state()).add(record.entry));
    String id = Ids.batch(batch.id());
    if (tally.of(State.REJECTED).count() + tally.of(State.HELD).count() > 0) {
      LOG.warn("{} ({}): {}. See `search --batch {}`", batch.name(), id, tally, id);
    } else if (!stored.isEmpty()) {
      LOG.info("{} ({}): {}", batch.name(), id, tally);
    }
  }

  @Override
  public void commit(Consumer consumer, Endpoint endpoint, int polled) {
    try {
      table.end();
      storing = false;
      failing = false;
      outage.over();
      if (polled == 0) {
        foundNothing();
      }
    } catch (SQLException e) {
      handleException(e);
    }
  }

  private void foundNothing() {
    outage.over();
    drained = after == null;
    after = null;
    long now = System.nanoTime();
    // One slow poll, such as the first, says nothing about the table.
    long took = Math.min(lastEmptyPoll, now - beganAt);
    lastEmptyPoll = now - beganAt;
    resumeAt = drained ? now + Math.min(LONGEST_REST, REST_PER_EMPTY_POLL * took) : now;
    release();
  }

  private void release() {
    if (leased) {
      store.change(tx -> tx.controls().release(token, owner));
      leased = false;
    }
  }

  /** Leaves the fault to {@link #handleException}, which also gets errors. */
  @Override
  public boolean rollback(Consumer consumer, Endpoint endpoint, int retries, Exception cause) {
    return false;
  }

  @Override
  public void handleException(Throwable fault) {
    table.close();
    storing = false;
    failing = true;
    // The poll may have outlasted its locks or the heap. Good polls grow again.
    mostRows = Math.max(1, mostRows / 8);
    after = null;
    drained = false;
    if (!intake.isClosed() && Faults.find(fault, PausedException.class) == null) {
      resumeAt = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(outage.failed(fault));
    }
    try {
      release();
    } catch (StoreException e) {
      LOG.debug("The lease stays until the store is back", e);
    }
  }

  @Override
  public void handleException(@Nullable String message, Throwable fault) {
    handleException(fault);
  }

  @Override
  public void handleException(
      @Nullable String message, @Nullable Exchange exchange, Throwable fault) {
    handleException(fault);
  }
}
