package invoiceaggregator.store;

import invoiceaggregator.store.Keys.Kind;
import java.util.HashSet;
import java.util.Set;

/** A set of keys, whatever entries they lead to. */
final class WantedKeys {
  /** A negative detail stands for every detail of a kind. */
  private record Key(long lookup, int detail) {}

  private final Set<Key> keys = new HashSet<>();

  WantedKeys add(long lookup, int detail) {
    keys.add(new Key(lookup, detail));
    return this;
  }

  WantedKeys addAll(long lookup, Kind kind) {
    return add(lookup, ~kind.first);
  }

  boolean has(long lookup, int detail) {
    return keys.contains(new Key(lookup, detail))
        || keys.contains(new Key(lookup, ~Kind.of(detail).first));
  }

  Lookups lookups() {
    return Lookups.of(keys.stream().map(Key::lookup).toList());
  }
}
