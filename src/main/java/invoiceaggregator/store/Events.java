package invoiceaggregator.store;

import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What has happened to entries, batches and aggregates, beyond what their own rows say. */
public final class Events {
  /** An aggregate's events stand under its group's id. */
  public enum Subject {
    ENTRY,
    BATCH,
    AGGREGATE
  }

  /**
   * One line of a trace.
   *
   * @param actor who did it, for a repair
   */
  public record Event(
      Subject subject,
      long subjectId,
      long at,
      String kind,
      @Nullable String actor,
      String detail) {}

  private final Tx tx;

  Events(Tx tx) {
    this.tx = tx;
  }

  public void add(Subject subject, long subjectId, String kind, String detail) {
    add(List.of(new Event(subject, subjectId, tx.now(), kind, null, detail)));
  }

  public void add(Collection<Event> events) {
    tx.batch(
        "INSERT INTO event (subject, subject_id, happened_at, kind, actor, detail) VALUES (?, ?, ?, ?, ?, ?)",
        events,
        e ->
            new @Nullable Object[] {
              e.subject.name(), e.subjectId, e.at, e.kind, e.actor, e.detail
            });
  }

  /** The latest events of one subject, oldest first. */
  public List<Event> of(Subject subject, long subjectId, int limit) {
    return tx.list(
        "SELECT * FROM (SELECT id, happened_at, kind, actor, detail FROM event"
            + " WHERE subject_id = ? AND subject = ? ORDER BY id DESC LIMIT ?) e ORDER BY id",
        row ->
            new Event(
                subject,
                subjectId,
                row.getLong(2),
                row.getString(3),
                row.getString(4),
                row.getString(5)),
        subjectId,
        subject.name(),
        limit);
  }
}
