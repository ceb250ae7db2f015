package invoiceaggregator.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** When a group is sealed by the clock; null is off. The first rule that is due wins. */
public record CompletionRules(
    @Nullable Duration timeout, @Nullable Duration maxAge, @Nullable Schedule schedule) {

  /** When a group is due, and by which rule. */
  public record Due(long at, String by) {}

  /** Null if no rule will ever seal the group. The idle timeout may still wait for a batch. */
  public @Nullable Due due(Group group) {
    Due due = timeout == null ? null : new Due(group.lastEntryAt + timeout.toMillis(), "timeout");
    Due aged = dueByAge(group.openedAt);
    return due == null || (aged != null && aged.at < due.at) ? aged : due;
  }

  /** The earlier of the two rules that count from a group's first entry. */
  public @Nullable Due dueByAge(long openedAt) {
    long old = maxAge == null ? Long.MAX_VALUE : openedAt + maxAge.toMillis();
    long scheduled = schedule == null ? Long.MAX_VALUE : schedule.next(openedAt);
    if (old == Long.MAX_VALUE && scheduled == Long.MAX_VALUE) {
      return null;
    }
    return old < scheduled ? new Due(old, "max-age") : new Due(scheduled, "schedule");
  }
}
