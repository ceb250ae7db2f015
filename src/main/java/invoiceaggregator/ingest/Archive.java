package invoiceaggregator.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.State;
import invoiceaggregator.model.Tally;
import invoiceaggregator.model.Times;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.Tx;
import invoiceaggregator.work.NewFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.AtomicMoveNotSupportedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.function.IOConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Files a finished batch away, with its receipt and its reasons, and never over anything. The place
 * is reserved in the store first, so every step can be repeated after a crash.
 */
public final class Archive {
  private static final String RECEIPT = ".receipt.json";
  private static final String REASON = ".reason.txt";
  private static final String BAD_ROWS = ".rejected-rows.csv";
  private static final int LONGEST_NAME_BYTES = 200;

  /** Where a batch's file goes, and what may be written about it. */
  private record Places(Path file, Path receipt, Path reason, Path badRows) {
    List<Path> all() {
      return List.of(file, receipt, reason, badRows);
    }
  }

  private final Store store;
  private final Folders folders;

  public Archive(Store store, Folders folders) {
    this.store = store;
    this.folders = folders;
  }

  /** Every file that may have been written for a batch. */
  public List<Path> filesOf(Batch batch) {
    return batch.path() == null ? List.of() : placesOf(batch.path()).all();
  }

  /** The files that a batch left before it grew, unless their place has gone to another since. */
  public List<Path> firstFilesOf(Tx tx, Batch batch) {
    return batch.firstPath() == null || tx.batches().usesPath(batch.firstPath())
        ? List.of()
        : placesOf(batch.firstPath()).all();
  }

  private Places placesOf(String reference) {
    return placesAt(FileNames.resolve(folders.home(), reference));
  }

  private Places placesAt(Path file) {
    String name = FileNames.of(file);
    return new Places(
        file,
        FileNames.beside(file, name + RECEIPT),
        FileNames.beside(file, name + REASON),
        FileNames.in(folders.rejected(), name + BAD_ROWS));
  }

  /** A place that nothing else has: the file's own name, or that with the batch's id in it. */
  String freePlace(Tx tx, Batch batch, boolean rejected) {
    String name = batch.name();
    while (name.getBytes(UTF_8).length > LONGEST_NAME_BYTES) {
      name = name.substring(name.offsetByCodePoints(0, 1));
    }
    int dot = name.lastIndexOf('.') > 0 ? name.lastIndexOf('.') : name.length();
    for (int copy = 0; ; copy++) {
      String mark = copy == 0 ? "" : "." + Ids.batch(batch.id()) + (copy == 1 ? "" : "-" + copy);
      Path file =
          FileNames.in(
              rejected ? folders.rejected() : folders.archive(),
              name.substring(0, dot) + mark + name.substring(dot));
      String reference = FileNames.reference(folders.home(), file);
      if (placesAt(file).all().stream().noneMatch(Files::exists)
          && !tx.batches().usesPath(reference)) {
        return reference;
      }
    }
  }

  /** Returns where the reasons are, if there are any. */
  @Nullable Path put(TakenFile taken, Batch batch, Tally tally) throws IOException {
    Places places = placesOf(Objects.requireNonNull(batch.path()));
    Path reasons = null;
    if (tally.of(State.REJECTED).count() > 0) {
      reasons = places.badRows;
      writeOnce(reasons, batch, out -> RejectedRows.write(store, batch, out));
    }
    if (batch.problem() != null) {
      reasons = places.reason;
      writeOnce(reasons, batch, out -> out.write((batch.problem() + "\n").getBytes(UTF_8)));
    }
    if (batch.problem() == null || tally.received() > 0) {
      writeOnce(places.receipt, batch, out -> out.write(receipt(batch, tally).getBytes(UTF_8)));
    }
    move(taken.path(), places.file, batch);
    taken.gone();
    return reasons;
  }

  private void move(Path source, Path target, Batch batch) throws IOException {
    if (!Files.exists(target)) {
      try {
        Files.move(source, target, StandardCopyOption.ATOMIC_MOVE);
        return;
      } catch (AtomicMoveNotSupportedException e) {
        writeOnce(target, batch, out -> Files.copy(source, out));
        NewFile.sync(Objects.requireNonNull(target.getParent()));
      }
    }
    long differsAt = Files.mismatch(source, target);
    if (differsAt != -1 && differsAt < Math.min(batch.length(), Files.size(source))) {
      throw new FileAlreadyExistsException(
          target.toString(), null, "another file is in the way; move it");
    }
    Path original = Growth.originalOf(folders, batch);
    if (Growth.isWatched(batch) && !Files.exists(original)) {
      Files.move(source, original, StandardCopyOption.ATOMIC_MOVE);
    } else {
      Files.delete(source);
    }
  }

  private void writeOnce(Path file, Batch batch, IOConsumer<OutputStream> content)
      throws IOException {
    if (!Files.exists(file)) {
      NewFile.write(file, batch.token(), content);
    }
  }

  private static String receipt(Batch batch, Tally tally) {
    Map<String, @Nullable Object> receipt = new LinkedHashMap<>();
    receipt.put("batchId", Ids.batch(batch.id()));
    receipt.put("name", batch.name());
    receipt.put("sha256", batch.hash());
    receipt.put("bytes", batch.length());
    receipt.put("receivedAt", Times.text(batch.receivedAt()));
    receipt.put("finishedAt", Times.text(batch.finishedAt()));
    receipt.put("entries", tally.counts());
    receipt.put("money", tally.money());
    return Json.pretty(receipt) + "\n";
  }
}
