package invoiceaggregator.ingest;

import invoiceaggregator.model.Correlation;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Faults;
import invoiceaggregator.model.State;
import invoiceaggregator.store.OpenGroups;
import invoiceaggregator.store.OpenGroups.Slot;
import invoiceaggregator.store.StoreException;
import invoiceaggregator.store.Tx;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.concurrent.RejectedExecutionException;
import org.apache.camel.Message;
import org.apache.camel.component.direct.DirectConsumerNotAvailableException;
import org.jspecify.annotations.Nullable;

/**
 * One slice's pass through the intake route. The route's split takes its entries from here, one at
 * a time, and the route's beans report here what became of the current one. Each entry has a state
 * at the end, or the slice fails.
 */
public final class Routing {
  // PostgreSQL cannot index much more.
  private static final int LONGEST_KEY = 2500;

  /** Judges new entries, given the key that the idempotent consumer computed. */
  interface Judge {
    void judge(EntryRecord record, String entryKey);
  }

  private final Intake intake;
  private final OpenGroups groups;
  private final Correlation correlation;

  // By position, and not an object for each entry, which the collector would have to copy.
  private final List<EntryRecord> records = new ArrayList<>();
  private final List<@Nullable Slot> slots = new ArrayList<>();
  private final List<@Nullable Judge> judges = new ArrayList<>();
  private final BitSet called = new BitSet();
  private final BitSet firstOfKey = new BitSet();

  private final Map<Object, Slot> byLikeness = new HashMap<>();
  private final Thread thread = Thread.currentThread();
  private int started;
  private int ended;
  private @Nullable Throwable fault;

  Routing(Intake intake, Tx tx, Correlation correlation) {
    this.intake = intake;
    this.groups = new OpenGroups(tx);
    this.correlation = correlation;
  }

  void addNew(EntryRecord record, Judge judge) {
    add(record, slotOf(record, false), false, judge);
  }

  /** Adds an entry that was judged when it was stored. A released one may lack a key part. */
  public void addStored(EntryRecord record, boolean wasCalled, boolean released) {
    record.become(null, null);
    add(record, slotOf(record, released), wasCalled, null);
  }

  /** Null if the entry lacks a part of its key, unless blanks are allowed. */
  private @Nullable Slot slotOf(EntryRecord record, boolean blanksAllowed) {
    Object likeness = correlation.likeness(record);
    Slot slot = byLikeness.get(likeness);
    if (slot == null && correlation.missingParts(record).isEmpty()) {
      slot = groups.slot(correlation.key(record));
      byLikeness.put(likeness, slot);
    }
    return slot == null && blanksAllowed ? groups.slot(correlation.key(record)) : slot;
  }

  private void add(
      EntryRecord record, @Nullable Slot slot, boolean wasCalled, @Nullable Judge judge) {
    called.set(records.size(), wasCalled);
    records.add(record);
    slots.add(slot);
    judges.add(judge);
    if (slot != null && (wasCalled || !intake.hasService()) && groups.expect(slot)) {
      firstOfKey.set(records.size() - 1);
    }
  }

  public void run() {
    if (records.isEmpty()) {
      return;
    }
    groups.load();
    Throwable failure = intake.send(this, new Messages());
    failure = fault != null ? fault : failure;
    if (failure instanceof RuntimeException unchecked) {
      throw unchecked;
    }
    if (failure != null || ended != records.size()) {
      throw new IllegalStateException(
          "Only " + ended + " of a slice's " + records.size() + " entries ended the intake route",
          failure);
    }
  }

  /** Writes the groups, once the entries are stored. */
  public void flushGroups(long fedBy) {
    groups.flush(fedBy);
  }

  boolean isOnItsThread() {
    return Thread.currentThread().equals(thread);
  }

  private EntryRecord current() {
    return records.get(started - 1);
  }

  private @Nullable String currentKey() {
    Slot slot = slots.get(started - 1);
    return slot == null ? null : slot.key;
  }

  /** Whether the current entry goes on past the idempotent consumer. */
  boolean admit(String entryKey) {
    Judge judge = judges.set(started - 1, null);
    if (judge != null) {
      judge.judge(current(), entryKey);
    }
    return !current().hasState();
  }

  /** Whether the current entry stops here, to wait for the service. */
  boolean awaitService() {
    if (called.get(started - 1) || !intake.hasService() || current().hasState()) {
      return false;
    }
    current().become(State.WAITING, null);
    return true;
  }

  /** Counts the current entry, once, however often the route brings it here. */
  void count(String camelKey) {
    if (judges.get(started - 1) != null) {
      throw new IllegalStateException(
          "The entry reached aggregate without passing idempotentConsumer");
    }
    if (current().hasState()) {
      return;
    }
    Slot slot = slots.get(started - 1);
    if (slot == null || !camelKey.equals(slot.key)) {
      slot = groups.slot(Correlation.edited(current(), camelKey));
    }
    String key = slot.key;
    if (key.length() > LONGEST_KEY / 3
        && key.getBytes(StandardCharsets.UTF_8).length > LONGEST_KEY) {
      current().become(State.HELD, "Its correlation key is longer than " + LONGEST_KEY + " bytes");
    } else {
      groups.add(slot, current());
    }
  }

  /** The current entry has left the route, with its failure if it had one. */
  void end(@Nullable Throwable failure) {
    if (failure != null && isNotTheEntrys(failure)) {
      fault = Objects.requireNonNullElse(Faults.find(failure, StoreException.class), failure);
      return;
    }
    ended++;
    // An entry that never reached the idempotent consumer may be a duplicate all the same.
    if (!admit(EntryMessage.BY_THE_RULES)) {
      return;
    }
    if (failure == null) {
      current().become(State.SKIPPED, "Filtered by the route");
    } else if (currentKey() == null
        && String.valueOf(failure.getMessage()).startsWith("Invalid correlation key")) {
      current()
          .become(
              State.HELD,
              "It has no "
                  + String.join(", ", correlation.missingParts(current()))
                  + ", which invoices.correlation needs");
    } else {
      current().become(State.HELD, "The route failed: " + Faults.describe(failure));
    }
  }

  /** Whether the failure says nothing about the data, so that it must be tried again. */
  static boolean isNotTheEntrys(Throwable failure) {
    return Faults.find(failure, StoreException.class) != null
        || Faults.find(failure, RejectedExecutionException.class) != null
        || Faults.find(failure, DirectConsumerNotAvailableException.class) != null
        || Faults.find(failure, InterruptedException.class) != null
        || Faults.find(failure, OutOfMemoryError.class) != null;
  }

  private final class Messages implements Iterator<Message> {
    @Override
    public boolean hasNext() {
      if (fault == null && intake.isClosed()) {
        fault = new RejectedExecutionException("The service is stopping");
      }
      return fault == null && started < records.size();
    }

    @Override
    public Message next() {
      if (started == records.size()) {
        throw new NoSuchElementException();
      }
      intake.restartTimer(firstOfKey.get(started++));
      return new EntryMessage(intake.context(), current(), currentKey());
    }
  }
}
