package invoiceaggregator.store;

import invoiceaggregator.model.EntryRecord;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Whoever changes entries locks their companies first, and only then reads them. So two nodes never
 * both accept the same row.
 */
public final class Companies {
  private static final int IDENTITY_LOCKS = 64;
  private static final int KEYS_PER_STEP = 50_000;

  private final Tx tx;

  Companies(Tx tx) {
    this.tx = tx;
  }

  public void lock(Collection<EntryRecord> records) {
    Set<String> seen = new HashSet<>();
    Map<Long, String> companies = new HashMap<>();
    for (EntryRecord record : records) {
      if (seen.add(record.entry.companyId())) {
        companies.putIfAbsent(Keys.company(record), record.entry.companyId());
      }
    }
    tx.dialect.lockCompanies(
        tx, companies.keySet().stream().mapToLong(id -> id).sorted().toArray(), companies);
  }

  /** Locks what a slice may share with one of other companies: the same bytes, or the same ids. */
  public void lockBeyondCompanies(long originId, Collection<EntryRecord> records) {
    long buckets = 0;
    for (EntryRecord record : records) {
      if (record.identity != null) {
        buckets |= 1L << Math.floorMod(Keys.hash(record.identity), IDENTITY_LOCKS);
      }
    }
    List<Long> locks = new ArrayList<>();
    if (originId != 0) {
      locks.add(IDENTITY_LOCKS + originId);
    }
    for (long bucket = 0; bucket < IDENTITY_LOCKS; bucket++) {
      if ((buckets >>> bucket & 1) == 1) {
        locks.add(bucket);
      }
    }
    tx.dialect.lock(tx, Tx.longs(locks));
  }

  /**
   * The companies among these records that have keys for rule 4. Few companies send rows without a
   * number, so a company gets those keys, for its earlier entries too, only with its first one.
   */
  Set<Long> unnumbered(Collection<EntryRecord> records) {
    Set<Long> needed = new HashSet<>();
    for (EntryRecord record : records) {
      if (!record.numbered
          && record.entry.invoiceDate() != null
          && record.entry.problem() == null) {
        needed.add(Keys.company(record));
      }
    }
    Set<Long> unnumbered = withLookalikeKeys(records);
    List<Long> first = needed.stream().filter(unnumbered::add).toList();
    if (!first.isEmpty()) {
      catchUp(Tx.longs(first));
    }
    return unnumbered;
  }

  /** The companies among these records that have keys for rule 4 already. */
  Set<Long> withLookalikeKeys(Collection<EntryRecord> records) {
    if (tx.number("SELECT 1 FROM company WHERE unnumbered = 1 LIMIT 1") == 0) {
      return new HashSet<>();
    }
    return new HashSet<>(
        tx.numbers(
            "SELECT id FROM company WHERE id {in} AND unnumbered = 1",
            (Object) records.stream().mapToLong(Keys::company).distinct().toArray()));
  }

  private void catchUp(long[] companies) {
    tx.update("UPDATE company SET unnumbered = 1 WHERE id {in}", (Object) companies);
    KeyIndex index = new KeyIndex(tx);
    List<EntryRecord> step = new ArrayList<>();
    tx.entries()
        .each(
            "WHERE r.company {in}",
            record -> {
              step.add(record);
              if (step.size() == KEYS_PER_STEP) {
                index.addLookalikes(step);
                step.clear();
              }
            },
            (Object) companies);
    index.addLookalikes(step);
  }
}
