package invoiceaggregator.operations;

import com.fasterxml.jackson.core.JsonGenerator;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.model.Standing;
import invoiceaggregator.model.State;
import invoiceaggregator.store.Events.Event;
import invoiceaggregator.store.Events.Subject;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.TakeBack;
import invoiceaggregator.store.Tx;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** A person's decisions on entries that wait for one: release, replace and dismiss. */
public final class Decisions {
  private static final int STEP = 500;
  private static final int MOST_LISTED = 100;
  private static final List<State> DISMISSIBLE = List.of(State.HELD, State.REJECTED, State.WAITING);

  /** Entries by their ids, or all those of a batch that the decision applies to. */
  public record Selection(List<String> ids, @Nullable String batch) {
    public Selection {
      if (ids.isEmpty() == (batch == null)) {
        throw new SettingException("Give either the entries' ids or a batch");
      }
    }
  }

  /** What was done. An entry that is refused is left as it was, and does not stop the others. */
  public static final class Result implements Json.Writable {
    private final String verb;
    private final Map<String, String> refusals = new LinkedHashMap<>();
    private long done;
    private long replaced;
    private long refused;

    private Result(String verb) {
      this.verb = verb;
    }

    public long done() {
      return done;
    }

    public long refused() {
      return refused;
    }

    /** The first hundred, by entry. */
    public Map<String, String> refusals() {
      return refusals;
    }

    public String message() {
      return "Entries "
          + verb
          + ": "
          + done
          + (replaced == 0 ? "" : ", taken back: " + replaced)
          + (refused == 0 ? "" : ", left as they were: " + refused);
    }

    private void refuse(long id, String why) {
      if (refused++ < MOST_LISTED) {
        refusals.put(Ids.entry(id), why);
      }
    }

    private void add(Result step) {
      done += step.done;
      replaced += step.replaced;
      refused += step.refused;
      step.refusals.entrySet().stream()
          .limit(MOST_LISTED - refusals.size())
          .forEach(one -> refusals.put(one.getKey(), one.getValue()));
    }

    @Override
    public void write(JsonGenerator out) throws IOException {
      new Document()
          .with("message", message())
          .with(verb, done)
          .with("takenBack", replaced)
          .with("refused", refused)
          .with("refusals", refusals)
          .write(out);
    }
  }

  private interface Step {
    void apply(Tx tx, List<EntryRecord> records, Result result);
  }

  private final Store store;
  private final Signature signature;

  public Decisions(Store store, Signature signature) {
    this.store = store;
    this.signature = signature;
  }

  /**
   * Counts held entries, by way of the running service's intake route.
   *
   * @param replace whether to take back the entry that each corrects
   * @param replaces that entry's id, where it cannot be worked out
   */
  public Result release(Selection selection, boolean replace, @Nullable String replaces) {
    if (replaces != null && selection.ids.size() != 1) {
      throw new SettingException("Name the entry to take back for only one held entry at a time");
    }
    return decide(
        selection,
        List.of(State.HELD),
        "released",
        (tx, held, result) -> release(tx, held, replace || replaces != null, replaces, result));
  }

  private void release(
      Tx tx, List<EntryRecord> held, boolean replace, @Nullable String replaces, Result result) {
    Corrections corrections = new Corrections(tx, replace ? held : List.of(), List.of());
    List<EntryRecord> released = new ArrayList<>();
    List<Long> corrected = new ArrayList<>();
    List<Event> events = new ArrayList<>();
    for (EntryRecord record : held) {
      String what = "It was held (" + record.reason + "), and is released";
      try {
        refuseIfReadAgain(tx, record);
        if (!replace) {
          refuseIfCountedSince(corrections, record, released);
        } else {
          EntryRecord earlier = corrections.choose(record, replaces);
          record.related = earlier;
          corrected.add(earlier.id);
          what += " in place of " + Timeline.summary(earlier);
          events.add(
              signature.event(
                  tx,
                  Subject.ENTRY,
                  earlier.id,
                  "replaced",
                  "Taken back, since " + Ids.entry(record.id) + " corrects it."));
        }
      } catch (RefusedException e) {
        result.refuse(record.id, String.valueOf(e.getMessage()));
        continue;
      }
      events.add(signature.event(tx, Subject.ENTRY, record.id, "released", what + "."));
      record.become(State.WAITING, null);
      record.standing = Standing.ANSWERS;
      released.add(record);
    }
    tx.entries().update(released);
    tx.calls().release(released);
    if (!corrected.isEmpty()) {
      // They go on answering, so that the wrong row is a duplicate if it is sent again.
      new TakeBack(tx).apply(tx.entries().lock(corrected), Corrections.REPLACED);
    }
    tx.events().add(events);
    result.done = released.size();
    result.replaced = corrected.size();
  }

  /**
   * An entry that a withdrawal left held was never accepted, so its bytes may have brought it
   * again.
   */
  private static void refuseIfReadAgain(Tx tx, EntryRecord record) {
    if (record.standing != Standing.ANSWERS && record.rowKey == null) {
      int ordinal = record.entry.ordinal();
      Batch batch = tx.batches().byId(Ids.batchOf(record.id)).orElseThrow();
      if (tx.slices().accepted(batch, ordinal, ordinal + 1).get(0)) {
        throw new RefusedException(
            "Its file has been read again since, and this row was accepted then. Dismiss it");
      }
    }
  }

  /** After a withdrawal, two entries may have the same {@code entry.id} and amount. */
  private static void refuseIfCountedSince(
      Corrections corrections, EntryRecord record, List<EntryRecord> released) {
    if (record.identity != null) {
      List<EntryRecord> others = new ArrayList<>(corrections.candidates(record));
      released.stream().filter(record::hasIdentityOf).forEach(others::add);
      for (EntryRecord other : others) {
        if (other.entry.money().compareTo(record.entry.money()) == 0) {
          throw new RefusedException(
              Timeline.summary(other)
                  + " has the same id and amount, and counts. Dismiss this one");
        }
      }
    }
  }

  /** Skips held, rejected and waiting entries, or only those in the given state. */
  public Result dismiss(Selection selection, @Nullable State only) {
    if (only != null && !DISMISSIBLE.contains(only)) {
      throw new SettingException("Only held, rejected and waiting entries can be dismissed");
    }
    return decide(
        selection, only == null ? DISMISSIBLE : List.of(only), "dismissed", this::dismiss);
  }

  private void dismiss(Tx tx, List<EntryRecord> records, Result result) {
    Corrections.undo(tx, records, signature);
    List<Event> events = new ArrayList<>();
    for (EntryRecord record : records) {
      String why = record.reason == null ? "" : " (" + record.reason + ")";
      events.add(
          signature.event(
              tx,
              Subject.ENTRY,
              record.id,
              "dismissed",
              "It was " + record.state() + why + ", and is dismissed."));
      record.become(
          State.SKIPPED,
          "Dismissed by "
              + signature.actor()
              + (signature.reason() == null ? "" : ": " + signature.reason()));
      record.standing = record.standing == Standing.OUTSTANDING ? Standing.NONE : record.standing;
    }
    tx.entries().update(records);
    tx.calls().remove(records.stream().map(record -> record.id).toList());
    tx.events().add(events);
    result.done = records.size();
  }

  /** Works in order of id, so that of two corrections the later one stands. */
  private Result decide(Selection selection, List<State> states, String verb, Step step) {
    long[] ids =
        selection.batch == null
            ? selection.ids.stream().mapToLong(Names::entryId).distinct().sorted().toArray()
            : idsIn(selection.batch, states);
    Result total = new Result(verb);
    for (int from = 0; from < ids.length; from += STEP) {
      List<Long> part =
          Arrays.stream(ids, from, Math.min(ids.length, from + STEP)).boxed().toList();
      total.add(
          store.write(
              tx -> {
                Result result = new Result(verb);
                step.apply(tx, lockIn(tx, part, states, result), result);
                return result;
              }));
    }
    return total;
  }

  private static List<EntryRecord> lockIn(
      Tx tx, List<Long> ids, List<State> states, Result result) {
    Set<Long> missing = new TreeSet<>(ids);
    List<EntryRecord> fit = new ArrayList<>();
    for (EntryRecord record : tx.entries().lock(ids)) {
      missing.remove(record.id);
      if (states.contains(record.state())) {
        fit.add(record);
      } else {
        result.refuse(
            record.id,
            "It is "
                + record.state()
                + ", not "
                + states.stream().map(String::valueOf).collect(Collectors.joining(" or ")));
      }
    }
    missing.forEach(id -> result.refuse(id, "There is no such entry"));
    return fit;
  }

  private long[] idsIn(String name, List<State> states) {
    return store.snapshot(
        tx -> {
          Batch batch =
              Names.batch(
                  tx,
                  name,
                  one ->
                      states.stream()
                          .anyMatch(state -> tx.ledger().tally(one.id()).of(state).count() > 0));
          LongStream.Builder ids = LongStream.builder();
          for (State state : states) {
            tx.entries()
                .each(
                    state,
                    Ids.firstOf(batch.id()),
                    Ids.lastOf(batch.id()),
                    record -> ids.add(record.id));
          }
          return ids.build().sorted().toArray();
        });
  }
}
