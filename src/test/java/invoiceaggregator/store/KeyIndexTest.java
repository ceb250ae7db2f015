package invoiceaggregator.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import invoiceaggregator.testing.Database;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Holds the index against a plain list of its keys. */
class KeyIndexTest {
  private record Key(long lookup, int detail, long entryId) {}

  private final Random random = new Random(7);
  private final List<Store> stores = new ArrayList<>();
  private long nextEntry;

  @TempDir Path folder;

  @AfterEach
  void close() {
    stores.forEach(Store::close);
  }

  @ParameterizedTest
  @EnumSource
  void findsExactlyWhatWasAddedAndNotRemoved(Database database) {
    Store store = open(url(database));
    List<Key> all = new ArrayList<>();
    for (int round = 0; round < 150; round++) {
      List<Key> added = draw(1 + random.nextInt(1 << random.nextInt(12)));
      store.change(tx -> new KeyIndex(tx).add(list(added)));
      all.addAll(added);
      if (round % 10 == 9) {
        Collections.shuffle(all, random);
        List<Key> leaving = all.subList(0, random.nextInt(all.size() / 4 + 1));
        store.change(tx -> new KeyIndex(tx).remove(list(leaving)));
        leaving.clear();
      }
      Set<Long> asked = new HashSet<>(lookups(draw(3)));
      random.ints(1 << random.nextInt(9), 0, all.size()).forEach(i -> asked.add(all.get(i).lookup));

      assertThat(find(store, asked))
          .as("round %d", round)
          .isEqualTo(
              all.stream().filter(key -> asked.contains(key.lookup)).collect(Collectors.toSet()));
    }
    assertThat(number(store, "SELECT sum(key_count) FROM key_segment")).isEqualTo(all.size());
    assertThat(number(store, "SELECT count(*) FROM key_segment")).isLessThan(24);

    store.change(tx -> new KeyIndex(tx).remove(list(all)));

    assertThat(number(store, "SELECT count(*) FROM key_segment")).isZero();
    assertThat(number(store, "SELECT count(*) FROM key_block")).isZero();
  }

  @Test
  void aNumberIsFoundUnderEveryCompany() {
    Store store = open(url(Database.SQLITE));
    long number = Keys.number("A-7");
    KeyList keys = new KeyList(0);
    for (int i = -1; i <= 1024; i++) {
      keys.add(number + i * ((Keys.ANY_COMPANY + 1) / 1024), 0, i);
    }
    store.change(tx -> new KeyIndex(tx).add(keys));
    List<Long> found = new ArrayList<>();

    store.look(
        tx ->
            new KeyIndex(tx).each(Lookups.ofNumber("A-7"), (lookup, detail, id) -> found.add(id)));

    assertThat(found).hasSize(1024).doesNotContain(-1L, 1024L);
  }

  @Test
  void nodesThatMergeAndRemoveAtOnceHideNoKeyFromEachOther() {
    String url = url(Database.POSTGRES);
    List<CompletableFuture<Void>> nodes = new ArrayList<>();
    for (int node = 0; node < 3; node++) {
      Store store = open(url);
      List<List<Key>> slices = IntStream.range(0, 100).mapToObj(i -> draw(20)).toList();
      nodes.add(
          CompletableFuture.runAsync(
              () -> addAndFind(store, slices), task -> new Thread(task).start()));
    }
    nodes.forEach(CompletableFuture::join);
  }

  private static void addAndFind(Store store, List<List<Key>> slices) {
    Set<Key> own = new HashSet<>();
    for (List<Key> slice : slices) {
      store.change(tx -> new KeyIndex(tx).add(list(slice)));
      store.change(tx -> new KeyIndex(tx).remove(list(slice.subList(0, 1))));
      own.addAll(slice.subList(1, slice.size()));
      Set<Key> found = find(store, lookups(own));
      assertThat(found.containsAll(own)).isTrue();
      assertThat(found.contains(slice.get(0))).isFalse();
    }
  }

  @ParameterizedTest
  @EnumSource
  void aMissingBlockIsAFaultAndNotAnAnswer(Database database) {
    Store store = open(url(database));
    List<Key> keys = draw(1000);
    store.change(tx -> new KeyIndex(tx).add(list(keys)));
    store.change(
        tx -> tx.update("DELETE FROM key_block WHERE id = (SELECT max(id) FROM key_block)"));

    assertThatThrownBy(() -> find(store, lookups(keys)))
        .hasMessageContaining("key_block are missing");
    assertThatThrownBy(
            () -> {
              for (int i = 0; i < 7; i++) {
                store.change(tx -> new KeyIndex(tx).add(list(draw(1000))));
              }
            })
        .as("a merge must not hide the loss")
        .hasMessageContaining("key_block are missing");
  }

  /** Random lookups, neighbours, and a few that repeat so often that they span blocks. */
  private List<Key> draw(int count) {
    List<Key> keys = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long lookup =
          switch (random.nextInt(4)) {
            case 0 -> random.nextInt(4000) - 2000;
            case 1 -> random.nextBoolean() ? Long.MIN_VALUE : Long.MAX_VALUE - random.nextInt(2);
            default -> random.nextLong();
          };
      keys.add(new Key(lookup, random.nextInt(3), nextEntry++));
    }
    return keys;
  }

  private static List<Long> lookups(Collection<Key> keys) {
    return keys.stream().map(Key::lookup).toList();
  }

  private static KeyList list(List<Key> keys) {
    KeyList list = new KeyList(0);
    keys.forEach(key -> list.add(key.lookup, key.detail, key.entryId));
    return list;
  }

  private static Set<Key> find(Store store, Collection<Long> lookups) {
    Set<Key> found = new HashSet<>();
    store.look(
        tx ->
            new KeyIndex(tx)
                .each(
                    Lookups.of(lookups),
                    (lookup, detail, id) -> found.add(new Key(lookup, detail, id))));
    return found;
  }

  private static long number(Store store, String sql) {
    return store.read(tx -> tx.number(sql));
  }

  private String url(Database database) {
    return database
        .settings()
        .getOrDefault("invoices.database.url", "jdbc:sqlite:" + folder.resolve("store.db"));
  }

  private Store open(String url) {
    Store store = Store.open(new StoreSettings(url, null, null), Clock.systemUTC());
    stores.add(store);
    return store;
  }
}
