package invoiceaggregator.model;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Earlier entries, filed under a key that includes their amount, for finding one that agrees. */
final class Candidates {
  private final Map<Object, Map<Agreement, Deque<EntryRecord>>> byKey = new HashMap<>();

  boolean isEmpty() {
    return byKey.isEmpty();
  }

  void add(Object key, EntryRecord earlier) {
    byKey
        .computeIfAbsent(key, unused -> new LinkedHashMap<>(2))
        .computeIfAbsent(Agreement.of(earlier.entry), unused -> new ArrayDeque<>(1))
        .add(earlier);
  }

  /**
   * An entry that agrees and is not used up. An exact match goes first, which leaves the vague ones
   * for the rows that need them; then the earliest.
   */
  @Nullable EntryRecord agreeing(Object key, Entry entry, Set<Long> usedUp) {
    Map<Agreement, Deque<EntryRecord>> filed = byKey.get(key);
    if (filed == null) {
      return null;
    }
    Agreement wanted = Agreement.of(entry);
    Deque<EntryRecord> exact = filed.get(wanted);
    EntryRecord best = exact == null ? null : first(exact, usedUp);
    if (best != null) {
      return best;
    }
    for (Iterator<Map.Entry<Agreement, Deque<EntryRecord>>> kinds = filed.entrySet().iterator();
        kinds.hasNext(); ) {
      Map.Entry<Agreement, Deque<EntryRecord>> kind = kinds.next();
      EntryRecord first = first(kind.getValue(), usedUp);
      if (first == null) {
        kinds.remove();
      } else if (kind.getKey().agreesWith(wanted)
          && (best == null || DuplicateRules.AS_READ.compare(first, best) < 0)) {
        best = first;
      }
    }
    return best;
  }

  private static @Nullable EntryRecord first(Deque<EntryRecord> entries, Set<Long> usedUp) {
    while (!entries.isEmpty() && usedUp.contains(entries.element().id)) {
      entries.remove();
    }
    return entries.peek();
  }
}
