package invoiceaggregator.app;

import invoiceaggregator.ingest.Intake;
import invoiceaggregator.ingest.Staging;
import invoiceaggregator.store.StagingSettings;
import invoiceaggregator.store.StagingTable;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.UserDatabase;
import java.io.IOException;
import java.util.Map;
import org.apache.camel.spi.Registry;
import org.jspecify.annotations.Nullable;

/** Wires the staging route, if there is a table to poll. */
final class StagingSource {
  private static final long POLL_ONCE_MILLIS = 20;

  // A poll's rows stay locked until their slice is committed.
  private static final int MOST_ROWS = 50_000;

  private final long pollMillis;
  private @Nullable Staging staging;

  StagingSource(Launch launch, Plan plan, Store store, Intake intake, String nodeId, Parts parts)
      throws IOException {
    Settings settings = launch.settings();
    long interval = settings.positiveDuration("staging.poll-interval").toMillis();
    pollMillis = launch.once() ? POLL_ONCE_MILLIS : interval;
    if (settings.isOn("staging.url")) {
      StagingSettings table = tableOf(settings);
      UserDatabase database = Stores.userDatabase(settings, "staging", nodeId);
      String name = StagingSettings.unquoted(table.table());
      staging =
          new Staging(
              store,
              intake,
              parts.add(new StagingTable(database, table)),
              nodeId,
              new Staging.Setup(
                  name, settings.reading(name), Math.min(MOST_ROWS, plan.sliceSize())));
    } else if (settings.isOn("staging.table")) {
      throw settings.wrong("staging.table", "set invoices.staging.url too, even for our own store");
    }
  }

  private static StagingSettings tableOf(Settings settings) {
    String key = Stores.column(settings, "staging.key-column");
    String status = Stores.column(settings, "staging.status-column");
    if (StagingSettings.unquoted(key).equalsIgnoreCase(StagingSettings.unquoted(status))) {
      throw settings.wrong("staging.status-column", "that is the key column");
    }
    String newValue = settings.text("staging.new-value");
    for (String mark : new String[] {"staging.done-value", "staging.error-value"}) {
      if (settings.required(mark).equalsIgnoreCase(newValue)) {
        throw settings.wrong(mark, "it must differ from invoices.staging.new-value");
      }
    }
    return new StagingSettings(
        Stores.table(settings, "staging.table"),
        settings.isOn("staging.update-table")
            ? Stores.table(settings, "staging.update-table")
            : null,
        key,
        status,
        newValue,
        settings.required("staging.done-value"),
        settings.required("staging.error-value"),
        settings.flag("staging.delete"),
        settings.positiveDuration("staging.lock-timeout"));
  }

  void describe(Map<String, String> placeholders) {
    placeholders.put("staging.enabled", Boolean.toString(staging != null));
    placeholders.put("staging.poll-interval", Long.toString(pollMillis));
  }

  void bind(Registry registry) {
    if (staging != null) {
      staging.bind(registry);
    }
  }

  void start() {
    if (staging != null) {
      staging.start();
    }
  }

  boolean isReading() {
    return staging != null && staging.isReading();
  }

  boolean isDrained() {
    return staging == null || staging.isDrained();
  }
}
