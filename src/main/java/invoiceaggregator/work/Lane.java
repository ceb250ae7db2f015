package invoiceaggregator.work;

import invoiceaggregator.model.Answer;
import invoiceaggregator.store.Queue;
import invoiceaggregator.store.Queue.Ended;
import invoiceaggregator.store.Tx;
import java.io.IOException;
import java.util.List;
import java.util.Map;

/** What a {@link Relay} works on: the deliveries to one sink, or the service calls. */
public interface Lane<T> {
  /** For logs, such as "Deliveries to http". */
  String title();

  Queue queue(Tx tx);

  /** Whether nothing should be started for now. */
  boolean isPaused(Tx tx);

  /** What the attempts at these ids need. */
  Map<Long, T> load(Tx tx, List<Long> ids);

  /** Makes one attempt, on a thread of its own and outside any transaction. */
  Answer attempt(T item) throws IOException;

  /** Whether no further attempt follows this answer. */
  boolean isFinal(Answer answer);

  /** Makes what the attempts did durable, before they are recorded. */
  default void beforeRecording() throws IOException {}

  void recordFinal(Tx tx, String owner, List<Ended> attempts);

  default void afterRecording() {}
}
