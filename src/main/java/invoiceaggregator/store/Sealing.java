package invoiceaggregator.store;

import invoiceaggregator.model.CompletionRules;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.Times;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns groups into aggregates, and adds their deliveries in the same transaction. */
public final class Sealing {
  /** The most groups that one call seals, which bounds a transaction. */
  public static final int STEP = 2000;

  private static final long LONGEST_WAIT_FOR_CALLS = Duration.ofHours(1).toMillis();
  private static final String OPEN = Groups.SELECT + "WHERE g.completed_by IS NULL ";

  private final Tx tx;

  public Sealing(Tx tx) {
    this.tx = tx;
  }

  /** The groups that are due by the store's clock. With {@code lock} they are ready to seal. */
  private Map<String, List<Group>> due(CompletionRules rules, int limit, String lock) {
    long now = tx.now();
    List<Group> groups = List.of();
    if (rules.maxAge() != null || rules.schedule() != null) {
      long oldest = oldestOpening();
      CompletionRules.Due first = oldest == 0 ? null : rules.dueByAge(oldest);
      if (first != null && first.at() <= now) {
        // A later group is due as well if it was opened before the same scheduled time.
        long aged = rules.maxAge() == null ? 0 : now - rules.maxAge().toMillis();
        long scheduled = rules.schedule() == null ? Long.MAX_VALUE : rules.schedule().next(oldest);
        groups =
            tx.list(
                OPEN + "AND g.opened_at <= ? ORDER BY g.opened_at LIMIT ? " + lock,
                Groups::map,
                Math.max(aged, scheduled <= now ? scheduled - 1 : 0),
                limit);
      }
    }
    if (!groups.isEmpty()) {
      return groups.stream()
          .collect(
              Collectors.groupingBy(
                  group -> Objects.requireNonNull(rules.dueByAge(group.openedAt)).by()));
    }
    groups = rules.timeout() == null ? groups : idle(now - rules.timeout().toMillis(), limit, lock);
    return groups.isEmpty() ? Map.of() : Map.of("timeout", groups);
  }

  /** Groups quiet since then, unless a batch, a backlog or a service call may still add to them. */
  private List<Group> idle(long since, int limit, String lock) {
    long backlog = tx.nodes().backlogUntil();
    return tx.list(
        OPEN
            + "AND g.last_entry_at <= ? AND g.fed_by NOT IN (SELECT k.value FROM {list})"
            + " AND (? = 0 OR coalesce((SELECT b.received_at FROM batch b WHERE b.id = g.fed_by), 0) > ?)"
            + " AND (g.last_entry_at <= ? OR NOT EXISTS (SELECT 1 FROM service_call c WHERE c.company = g.company"
            + " AND c.state IN ('pending', 'running', 'blocked', 'ready')"
            // One entry that fails for ever must not delay each of its company's later groups.
            + " AND (c.attempts = 0 OR c.state = 'ready' OR c.created_at > ?) {each}))"
            + " ORDER BY g.last_entry_at LIMIT ? "
            + lock,
        Groups::map,
        since,
        Tx.longs(tx.batches().advancing()),
        backlog,
        backlog,
        tx.now() - LONGEST_WAIT_FOR_CALLS,
        tx.now() - LONGEST_WAIT_FOR_CALLS,
        limit);
  }

  /** Whether {@link #sealDue} has work. It only reads, so an idle service never writes. */
  public boolean anyDue(CompletionRules rules) {
    return !due(rules, 1, "").isEmpty();
  }

  /** Whether a group is quiet for longer than the timeout, as one is that waits for a batch. */
  public boolean anyPastTimeout(CompletionRules rules) {
    return rules.timeout() != null
        && tx.number(
                "SELECT 1 FROM entry_group WHERE completed_by IS NULL AND last_entry_at <= ? LIMIT 1",
                tx.now() - rules.timeout().toMillis())
            == 1;
  }

  /** Seals up to {@link #STEP} groups. One that a slice has locked is not idle, and is left. */
  public int sealDue(CompletionRules rules) {
    int sealed = 0;
    for (Map.Entry<String, List<Group>> due : due(rules, STEP, "{skip}").entrySet()) {
      seal(due.getValue(), due.getKey());
      sealed += due.getValue().size();
    }
    return sealed;
  }

  /** How long until the next group may be due, or {@link Long#MAX_VALUE}. */
  public long untilNextDue(CompletionRules rules) {
    long next = Long.MAX_VALUE;
    if (rules.timeout() != null) {
      long timeout = rules.timeout().toMillis();
      long quietest =
          tx.number(
              "SELECT min(last_entry_at) FROM entry_group WHERE completed_by IS NULL AND last_entry_at > ?",
              tx.now() - timeout);
      next = quietest == 0 ? next : quietest + timeout;
    }
    long oldest = rules.maxAge() == null && rules.schedule() == null ? 0 : oldestOpening();
    CompletionRules.Due aged = oldest == 0 ? null : rules.dueByAge(oldest);
    next = aged == null ? next : Math.min(next, aged.at());
    return next == Long.MAX_VALUE ? next : next - tx.now();
  }

  public long newestOpening() {
    return tx.number("SELECT max(opened_at) FROM entry_group WHERE completed_by IS NULL");
  }

  private long oldestOpening() {
    return tx.number("SELECT min(opened_at) FROM entry_group WHERE completed_by IS NULL");
  }

  /**
   * Seals up to {@link #STEP} groups that were opened by the given time, whether due or not.
   *
   * @param companyId null for every company
   * @return the aggregates
   */
  public List<Group> flush(@Nullable String companyId, long openedBy) {
    String company = companyId == null ? "" : "AND g.company = ? ";
    Object[] arguments =
        companyId == null
            ? new Object[] {openedBy}
            : new Object[] {openedBy, Keys.company(companyId)};
    String oldest = OPEN + "AND g.opened_at <= ? " + company + "ORDER BY g.opened_at LIMIT ";
    // Slices lock groups in another order, so this waits only while it holds none.
    List<Group> groups = tx.list(oldest + STEP + " {skip}", Groups::map, arguments);
    if (groups.isEmpty()) {
      groups = tx.list(oldest + "1 {lock}", Groups::map, arguments);
    }
    seal(groups, "flush");
    return groups;
  }

  /** Seals one group, if it is still open. */
  public List<Group> flush(long groupId) {
    List<Group> groups = tx.list(OPEN + "AND g.id = ? {lock}", Groups::map, groupId);
    seal(groups, "flush");
    return groups;
  }

  /** Seals open groups that this transaction has locked. */
  void seal(List<Group> groups, String completedBy) {
    if (groups.isEmpty()) {
      return;
    }
    long[] ids = groups.stream().mapToLong(group -> group.id).sorted().toArray();
    int rows =
        tx.update(
            "UPDATE entry_group SET completed_at = ?, completed_by = ?"
                + " WHERE id {in} AND completed_at = 0",
            tx.now(),
            completedBy,
            ids);
    if (rows != ids.length) {
      throw new IllegalStateException("Sealed " + rows + " of " + ids.length + " locked groups");
    }
    for (Group group : groups) {
      group.completedAt = tx.now();
      group.completedBy = completedBy;
      tx.ledger().sealed(group.totals);
    }
    tx.ledger().count(Ledger.OPEN_GROUPS, -rows);
    tx.ledger().count(Ledger.SEALED_ON + Times.day(tx.now()), rows);
    tx.deliveries().add(ids);
  }
}
