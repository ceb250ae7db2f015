package invoiceaggregator.work;

import invoiceaggregator.model.Answer;
import invoiceaggregator.model.Faults;
import invoiceaggregator.store.Queue;
import invoiceaggregator.store.Queue.Ended;
import invoiceaggregator.store.Tx;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.function.IOSupplier;

/** What a {@link Relay} works on: the deliveries to one sink, or the service calls. */
public interface Lane<T> {
  /** For logs, such as "Deliveries to http". */
  String title();

  Queue queue(Tx tx);

  /** Whether nothing should be started for now. */
  boolean isPaused(Tx tx);

  /** What the attempts at these ids need. */
  Map<Long, T> load(Tx tx, List<Long> ids);

  /** Whether one thread should attempt the item together with these. */
  default boolean goesWith(List<T> others, T item) {
    return false;
  }

  /** Makes an attempt at each, outside any transaction, and gives the answers in their order. */
  List<Answer> attempt(List<T> items) throws IOException;

  /** Whether no further attempt follows this answer. */
  boolean isFinal(Answer answer);

  /** Makes what the attempts did durable, before they are recorded. */
  default void beforeRecording() throws IOException {}

  void recordFinal(Tx tx, String owner, List<Ended> attempts);

  default void afterRecording() {}

  /** The attempt's answer, or its fault as one. */
  static Answer answerOf(IOSupplier<Answer> attempt) {
    try {
      return attempt.get();
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      return Answer.fault(Faults.describe(e));
    }
  }
}
