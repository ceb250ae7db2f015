package invoiceaggregator.simulation;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.operations.Decisions;
import invoiceaggregator.operations.Decisions.Selection;
import invoiceaggregator.operations.RefusedException;
import invoiceaggregator.operations.Repeats;
import invoiceaggregator.operations.Search;
import invoiceaggregator.operations.Signature;
import invoiceaggregator.operations.Steering;
import invoiceaggregator.operations.Withdrawal;
import invoiceaggregator.simulation.Schedule.CommitFault;
import invoiceaggregator.simulation.Schedule.Move;
import invoiceaggregator.simulation.checker.Outcome.Arrival;
import invoiceaggregator.simulation.checker.Step;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.StoreException;
import invoiceaggregator.store.StoreSettings;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Does what the commands do, on a store connection of its own, and repeats what seems to fail. */
final class Operator implements AutoCloseable {
  private static final Signature SIGNATURE = new Signature("simulation", "Rehearsal");
  private static final ThreadLocal<Command> CURRENT = new ThreadLocal<>();

  final Store store;
  private final Path home;
  private final Consumers consumers;
  private final Coverage coverage;

  private static final class Command {
    final Map<Integer, CommitFault> faults;
    int commits;

    Command(Map<Integer, CommitFault> faults) {
      this.faults = faults;
    }
  }

  Operator(Site.Plot plot, Clock clock, Consumers consumers, Coverage coverage) {
    this.home = plot.home();
    this.consumers = consumers;
    this.coverage = coverage;
    this.store = Store.open(new StoreSettings(plot.store(), null, null), clock, null, this::commit);
  }

  private void commit(Store.Commit commit) throws SQLException {
    Command command = CURRENT.get();
    CommitFault fault = command.faults.get(++command.commits);
    if (fault == null) {
      commit.run();
    } else {
      coverage.saw(fault, "Operator");
      fault.strike(commit);
    }
  }

  void perform(Move move) throws InterruptedException {
    CURRENT.set(new Command(move.faults()));
    Step step = move.step();
    Decisions decisions = new Decisions(store, SIGNATURE);
    Repeats repeats = new Repeats(store, SIGNATURE);
    if (step instanceof Step.Release release) {
      decide(() -> decisions.release(entry(release.held()), release.replace(), null));
    } else if (step instanceof Step.Dismiss dismiss) {
      decide(() -> decisions.dismiss(entry(dismiss.entry()), null));
    } else if (step instanceof Step.Withdraw withdraw) {
      insist(() -> new Withdrawal(store, SIGNATURE).withdraw(batchId(withdraw.batch())));
    } else if (step instanceof Step.Reprocess again) {
      insist(() -> repeats.reprocess(batchId(again.batch()), home));
    } else if (step instanceof Step.Flush flush) {
      insist(() -> Steering.flush(store, flush.company(), null, SIGNATURE));
    } else if (step instanceof Step.Redeliver redeliver) {
      redeliver(repeats, redeliver.choice());
    } else if (step instanceof Step.Pause pause) {
      insist(() -> Steering.pause(store, pause.deliveries()));
      Thread.sleep(80);
      insist(() -> Steering.resume(store, false));
    } else {
      insist(() -> repeats.retry(null, null));
    }
  }

  private void decide(Supplier<Decisions.Result> command) {
    Decisions.Result result = insist(command);
    // A repeat may find that the first try has worked after all.
    if (result.done() != 1
        && !CURRENT.get().faults.containsValue(CommitFault.ACKNOWLEDGEMENT_LOST)) {
      throw new AssertionError("A repair was refused: " + result.refusals());
    }
  }

  private void redeliver(Repeats repeats, int choice) {
    List<Arrival> arrivals = consumers.arrivals();
    try {
      if (!arrivals.isEmpty()) {
        insist(() -> repeats.redeliver(arrivals.get(choice % arrivals.size()).id(), null));
      }
    } catch (RefusedException expected) {
      // It has arrived, but is not yet recorded as delivered.
    }
  }

  private static <T> T insist(Supplier<T> command) {
    while (true) {
      try {
        return command.get();
      } catch (StoreException e) {
        if (!e.getMessage().contains("Simulated")) {
          throw e;
        }
      }
    }
  }

  private Selection entry(Step.Place place) {
    long id =
        found(batchId(place.batch()))
            .filter(record -> place.tag().equals(record.entry.attributes().get("tag")))
            .map(record -> record.id)
            .max(Comparator.naturalOrder())
            .orElseThrow();
    return new Selection(List.of(Ids.entry(id)), null);
  }

  /** The first batch of that name, since a reprocessed one has it too. */
  private String batchId(String name) {
    return Ids.batch(found(name).mapToLong(record -> Ids.batchOf(record.id)).min().orElseThrow());
  }

  private Stream<EntryRecord> found(String batch) {
    return new Search(null, null, batch, null)
        .page(store, null, Search.LARGEST_PAGE).items().stream().map(Search.Hit::record);
  }

  @Override
  public void close() {
    store.close();
  }
}
