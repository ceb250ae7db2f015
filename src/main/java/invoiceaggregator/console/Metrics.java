package invoiceaggregator.console;

import invoiceaggregator.ingest.Folders;
import invoiceaggregator.ingest.UnreadFiles;
import invoiceaggregator.model.State;
import invoiceaggregator.operations.Status;
import invoiceaggregator.store.Oldest;
import invoiceaggregator.store.Store;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.DiskSpaceMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The metrics of docs/monitoring.md. Ours are read afresh, and left out if they cannot be. */
final class Metrics implements AutoCloseable {
  private record Stored(Status status, Map<String, Long> deliveries, Map<String, Long> waiting) {}

  private final PrometheusMeterRegistry registry =
      new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
  private final JvmGcMetrics collections = new JvmGcMetrics();
  private final List<Meter> ours = new ArrayList<>();
  private final Store store;
  private final Folders folders;
  private final Probe<Stored> stored;

  Metrics(Store store, Folders folders) {
    this.store = store;
    this.folders = folders;
    this.stored =
        new Probe<>(
            Duration.ofSeconds(3),
            () ->
                new Stored(
                    Status.of(store),
                    store.read(tx -> new Oldest(tx).deliveries()),
                    store.read(tx -> new Oldest(tx).waitingEntries())));
    List.of(
            collections,
            new JvmMemoryMetrics(),
            new JvmThreadMetrics(),
            new ProcessorMetrics(),
            new UptimeMetrics(),
            new FileDescriptorMetrics(),
            new DiskSpaceMetrics(folders.home().resolve("data").toFile()))
        .forEach(binder -> binder.bindTo(registry));
  }

  String scrape() {
    Optional<Stored> now = stored.ask();
    synchronized (this) {
      ours.forEach(registry::remove);
      ours.clear();
      boolean up = now.isPresent() && store.takesWrites();
      gauge("store.up", "Whether the store answers and takes writes", up ? 1 : 0);
      now.ifPresent(this::describe);
      describeInbox();
      return registry.scrape();
    }
  }

  private void describe(Stored now) {
    Status status = now.status;
    for (State state : State.values()) {
      gauge(
          "entries",
          "Entries by state",
          status.tally().of(state).count(),
          "state",
          state.toString());
    }
    gauge("open.groups", "Groups that are not sealed yet", status.openGroups());
    gauge("blocked.calls", "Service calls that wait for `retry`", status.blockedCalls());
    Map.of("intake", status.paused(), "deliveries", status.deliveriesPaused())
        .forEach(
            (part, paused) ->
                gauge("paused", "Whether it is paused", paused ? 1 : 0, "part", part));
    status
        .deliveries()
        .forEach(
            (sink, counts) -> {
              Map.of(
                      "pending",
                      counts.pending(),
                      "blocked",
                      counts.blocked(),
                      "delivered",
                      counts.delivered())
                  .forEach(
                      (state, count) ->
                          gauge(
                              "deliveries",
                              "Deliveries by sink and state",
                              count,
                              "sink",
                              sink,
                              "state",
                              state));
              age("pending.delivery", now.deliveries.getOrDefault(sink, 0L), "sink", sink);
            });
    for (String awaited : List.of("service", "callback")) {
      age("waiting.entry", now.waiting.getOrDefault(awaited, 0L), "awaits", awaited);
    }
  }

  private void describeInbox() {
    boolean up = true;
    try {
      UnreadFiles unread = UnreadFiles.in(folders);
      gauge("unread.files", "Files in the inbox that are not archived yet", unread.count());
      age("unread.file", unread.oldestMillis());
    } catch (IOException e) {
      up = false;
    }
    gauge("inbox.up", "Whether the inbox can be listed", up ? 1 : 0);
  }

  private void age(String what, long millis, String... labels) {
    gauge(
        "oldest." + what + ".age.seconds",
        "How long the oldest has waited; 0 if there is none",
        millis / 1000.0,
        labels);
  }

  private void gauge(String name, String help, Number value, String... labels) {
    ours.add(
        Gauge.builder("invoices." + name, () -> value)
            .description(help)
            .tags(labels)
            .register(registry));
  }

  @Override
  public void close() {
    collections.close();
    registry.close();
  }
}
