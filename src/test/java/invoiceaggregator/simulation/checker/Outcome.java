package invoiceaggregator.simulation.checker;

import java.util.List;
import java.util.Map;

/**
 * What could be seen from outside once a schedule had come to rest.
 *
 * @param arrivals what the file and HTTP sinks took, repeats included
 * @param table the database sink's rows, in the order of their insertion
 * @param totalsFiles the lines of the totals files
 * @param states how many entries the store has in each state
 * @param reconciliation what {@code reconcile} found wrong
 */
public record Outcome(
    List<Arrival> arrivals,
    List<TotalLine> table,
    List<TotalLine> totalsFiles,
    Map<String, Long> states,
    List<String> reconciliation) {
  /**
   * One document at one sink.
   *
   * @param moment orders the arrivals at that sink
   * @param id the file's name or the idempotency key
   */
  public record Arrival(Setup.Sink sink, long moment, String id, String document) {}

  /** One aggregate's sum in one currency. */
  public record TotalLine(
      String aggregateId,
      String company,
      long sequence,
      String currency,
      String total,
      long entryCount) {}
}
