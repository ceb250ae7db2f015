package invoiceaggregator.store;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.store.RunRenderer.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;

/** Writes runs, and adds them to the ledger. */
final class RunWriter {
  private static final int ENTRIES_PER_PART = 4096;
  private static final ExecutorService RENDERING = Executors.newCachedThreadPool(RunWriter::thread);

  private final Tx tx;

  RunWriter(Tx tx) {
    this.tx = tx;
  }

  private static Thread thread(Runnable task) {
    Thread thread = new Thread(task, "Rendering entries");
    thread.setDaemon(true);
    return thread;
  }

  /** Writes entries that are in order of id. */
  void write(List<EntryRecord> entries) {
    write(entries, () -> {});
  }

  /** As above. Another core renders many entries, a part ahead and while other work is done. */
  void write(List<EntryRecord> entries, Runnable meanwhile) {
    List<FutureTask<List<Row>>> parts = new ArrayList<>();
    for (List<EntryRecord> part : Tx.parts(entries, ENTRIES_PER_PART)) {
      parts.add(new FutureTask<>(() -> new RunRenderer().render(part)));
    }
    // A task runs only once, on whichever thread comes to it first.
    if (parts.size() > 1) {
      RENDERING.execute(() -> parts.forEach(FutureTask::run));
    }
    try {
      meanwhile.run();
      for (int next = 0; next < parts.size(); next++) {
        for (int ahead = next; ahead < parts.size() && !parts.get(next).isDone(); ahead++) {
          parts.get(ahead).run();
        }
        insert(rowsOf(parts.get(next)));
      }
    } finally {
      parts.forEach(part -> part.cancel(false));
    }
  }

  private static List<Row> rowsOf(FutureTask<List<Row>> part) {
    try {
      return part.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    }
  }

  private void insert(List<Row> rows) {
    for (Row row : rows) {
      tx.ledger().add(Ids.batchOf(row.first().id), row.first().state(), row.totals());
    }
    tx.batch(
        "INSERT INTO entry_run VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows, Row::values);
  }
}
