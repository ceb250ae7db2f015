package invoiceaggregator.operations;

import invoiceaggregator.model.Tally;
import invoiceaggregator.store.Controls.Pause;
import invoiceaggregator.store.Deliveries.Counts;
import invoiceaggregator.store.Store;
import java.util.LinkedHashMap;
import java.util.Map;

/** Counts and money by state, from the store's running totals. */
public record Status(
    Tally tally,
    long openGroups,
    Map<String, Counts> deliveries,
    long blockedCalls,
    boolean paused,
    boolean deliveriesPaused) {

  public static Status of(Store store) {
    return store.snapshot(
        tx ->
            new Status(
                tx.ledger().tally(),
                tx.ledger().openGroups(),
                tx.deliveries().counts(),
                tx.calls().queue().count("blocked"),
                tx.controls().isPaused(Pause.INTAKE),
                tx.controls().isPaused(Pause.DELIVERIES)));
  }

  public Map<String, Object> document() {
    Map<String, Object> sinks = new LinkedHashMap<>();
    deliveries.forEach(
        (sink, counts) -> {
          Map<String, Long> states = new LinkedHashMap<>();
          states.put("pending", counts.pending());
          states.put("blocked", counts.blocked());
          states.put("delivered", counts.delivered());
          sinks.put(sink, states);
        });
    Map<String, Object> document = new LinkedHashMap<>();
    document.put("entries", tally.counts());
    document.put("money", tally.money());
    document.put("groups", Map.of("open", openGroups));
    document.put("deliveries", sinks);
    document.put("calls", Map.of("blocked", blockedCalls));
    document.put("paused", paused);
    document.put("deliveriesPaused", deliveriesPaused);
    return document;
  }
}
