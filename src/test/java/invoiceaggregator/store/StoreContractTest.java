package invoiceaggregator.store;

import static invoiceaggregator.testing.Home.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import invoiceaggregator.model.Answer;
import invoiceaggregator.model.Attributes;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.Source;
import invoiceaggregator.model.Standing;
import invoiceaggregator.model.State;
import invoiceaggregator.store.Queue.Claim;
import invoiceaggregator.store.Queue.Ended;
import invoiceaggregator.testing.Database;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the rest of the program relies on the store for, on each database. */
class StoreContractTest {
  @Nested
  class OnSqlite extends Contract {
    @Override
    String url(Path folder) {
      return "jdbc:sqlite:" + folder.resolve("store.db");
    }
  }

  @Nested
  class OnPostgres extends Contract {
    @Override
    String url(Path folder) {
      return Database.POSTGRES.settings().get("invoices.database.url");
    }
  }

  abstract static class Contract {
    private static final String KEY = "{\"companyId\":\"C1\"}";

    private Store store;

    /** The same database, as another node or a command has it. */
    private Store other;

    abstract String url(Path folder);

    @BeforeEach
    void open(@TempDir Path folder) {
      StoreSettings settings = new StoreSettings(url(folder), null, null);
      store = Store.open(settings, Clock.systemUTC());
      other = Store.open(settings, Clock.systemUTC());
      store.change(tx -> tx.controls().serviceStarted(List.of("file"), 0));
    }

    @AfterEach
    void close() {
      if (other != null) {
        store.close();
        other.close();
      }
    }

    private static Batch begin(Tx tx, String hash) {
      Batch added =
          tx.batches()
              .add(Batch.Kind.FILE, "a.csv", UUID.randomUUID().toString(), null, 0, tx.now());
      return tx.batches().begin(added, new Batches.Content(hash, 1, Map.of()), "node");
    }

    private static EntryRecord entry(Batch batch, int ordinal, String number, String amount) {
      Attributes note = Attributes.of(Map.of("note", "\"two\"\nlines \u20ac"));
      Source source = new Source(ordinal, ordinal + 2, null);
      return new EntryRecord(
          new Entry(
              source,
              null,
              "C1",
              number,
              new BigDecimal(amount),
              "EUR",
              "2026-01-05",
              note,
              null,
              null),
          batch.name(),
          batch.originId());
    }

    /** Counts a batch of one entry for each amount, as a slice does. */
    private static List<EntryRecord> count(Tx tx, String... amounts) {
      Batch batch = begin(tx, UUID.randomUUID().toString());
      List<EntryRecord> entries =
          IntStream.range(0, amounts.length)
              .mapToObj(i -> entry(batch, i, "N" + i, amounts[i]))
              .toList();
      tx.companies().lock(entries);
      Recall recall = new Recall(tx, batch);
      recall.history(entries, new BitSet(), 0);
      OpenGroups groups = new OpenGroups(tx);
      for (EntryRecord entry : entries) {
        entry.standing = Standing.ANSWERS;
        groups.add(groups.slot(KEY), entry);
      }
      recall.remember(entries);
      tx.slices().add(batch, 0, amounts.length, entries);
      groups.flush(0);
      return entries;
    }

    private static List<Group> seal(Tx tx) {
      return new Sealing(tx).flush(null, Long.MAX_VALUE);
    }

    private List<EntryRecord> recalled(String number, String amount) {
      return other.write(
          tx -> {
            Batch batch = begin(tx, "asking");
            return new Recall(tx, batch)
                .history(List.of(entry(batch, 0, number, amount)), new BitSet(), 0)
                .earlier();
          });
    }

    private Map<String, String> money(State state) {
      return other.read(tx -> tx.ledger().tally()).of(state).money();
    }

    @Test
    void entriesComeBackAsTheyWereWithExactMoney() {
      List<EntryRecord> stored = store.write(tx -> count(tx, "9007199254740993.01", "-0.0001"));

      assertThat(
              other.<List<EntryRecord>>read(
                  tx -> tx.entries().load(stored.stream().map(each -> each.id).toList())))
          .extracting(each -> each.entry)
          .containsExactly(stored.get(0).entry, stored.get(1).entry);
      assertThat(money(State.OPEN)).containsExactly(Map.entry("EUR", "9007199254740993.0099"));
    }

    @Test
    void aKeyIsRememberedOnlyWithItsEntry() {
      assertThatThrownBy(
              () ->
                  store.change(
                      tx -> {
                        count(tx, "1.00");
                        throw new IllegalStateException("before the commit");
                      }))
          .hasMessage("before the commit");
      assertThat(recalled("N0", "1.00")).isEmpty();
      assertThat(money(State.OPEN)).isEmpty();

      store.change(tx -> count(tx, "1.00"));
      assertThat(recalled("n 0", "1.0")).hasSize(1);
    }

    @Test
    void aCheckpointMovesOnlyFromWhereItIsAndForItsOwner() {
      Batch batch = store.write(tx -> begin(tx, "bytes"));
      store.change(tx -> tx.batches().advance(batch, 0, 10, 0, 30));

      assertThatThrownBy(() -> store.change(tx -> tx.batches().advance(batch, 0, 10, 0, 30)))
          .isInstanceOf(LeaseLostException.class);
      other.change(tx -> tx.batches().lease(batch, "another node"));
      assertThatThrownBy(() -> store.change(tx -> tx.batches().advance(batch, 10, 20, 0, 30)))
          .isInstanceOf(LeaseLostException.class);
      assertThat(store.write(tx -> begin(tx, "bytes")).originId()).isEqualTo(batch.id());
    }

    @Test
    void aDeliveryIsLeasedToOneOwnerAndWaitsForItsPredecessor() {
      store.change(tx -> count(tx, "1.00"));
      long first = store.write(Contract::seal).get(0).id;
      store.change(tx -> count(tx, "2.00"));
      long second = store.write(Contract::seal).get(0).id;

      List<Claim> claims = claim("one");
      assertThat(claims).extracting(Claim::id).containsExactly(first);
      List<Ended> done = List.of(new Ended(claims.get(0), new Answer(200, "done", 0, null)));
      other.change(tx -> tx.deliveries().delivered("file", "two", done));
      assertThat(claim("two")).isEmpty();

      store.change(tx -> tx.deliveries().delivered("file", "one", done));
      assertThat(claim("two")).extracting(Claim::id).containsExactly(second);
    }

    private List<Claim> claim(String owner) {
      return other.write(tx -> tx.deliveries().queue("file").claim(owner, 10));
    }

    @Test
    void takingBackSkipsAnOpenEntryAndReversesAnAggregatedOneOnce() {
      long aggregated = store.write(tx -> count(tx, "1.00", "20.00")).get(0).id;
      store.write(Contract::seal);
      long open = store.write(tx -> count(tx, "300.00", "4000.00")).get(0).id;

      for (int time = 0; time < 2; time++) {
        store.change(
            tx -> new TakeBack(tx).apply(tx.entries().lock(List.of(aggregated, open)), "wrong"));
      }

      assertThat(money(State.AGGREGATED)).containsEntry("EUR", "21.00");
      assertThat(money(State.SKIPPED)).containsEntry("EUR", "300.00");
      assertThat(store.write(Contract::seal).get(0).totals.money()).containsEntry("EUR", "3999.00");
    }

    @Test
    void noEntryIsLostWhenTwoWritersAndASealRaceForOneGroup() {
      List<CompletableFuture<Void>> writers = List.of(addEntries(store), addEntries(other));
      List<Group> aggregates = new ArrayList<>();
      await()
          .until(
              () -> {
                boolean last = writers.stream().allMatch(CompletableFuture::isDone);
                aggregates.addAll(other.write(Contract::seal));
                return last;
              });
      writers.forEach(CompletableFuture::join);

      assertThat(aggregates)
          .extracting(aggregate -> aggregate.sequence)
          .isEqualTo(LongStream.rangeClosed(1, aggregates.size()).boxed().toList());
      for (Group aggregate : aggregates) {
        long[] members = {0};
        store.look(
            tx ->
                tx.groups().documents(aggregate.id, (company, count, json) -> members[0] += count));
        assertThat(members[0]).isEqualTo(aggregate.totals.count());
      }
      assertThat(money(State.AGGREGATED)).containsEntry("EUR", "120.00");
      assertThat(money(State.OPEN)).isEmpty();
    }

    private static CompletableFuture<Void> addEntries(Store writer) {
      return CompletableFuture.runAsync(
          () -> IntStream.range(0, 30).forEach(i -> writer.change(tx -> count(tx, "1.00", "1.00"))),
          task -> new Thread(task).start());
    }
  }
}
