package invoiceaggregator.app;

import invoiceaggregator.delivery.FilePublisher;
import invoiceaggregator.delivery.JsonAsXml;
import invoiceaggregator.delivery.Sink;
import invoiceaggregator.delivery.TotalsFiles;
import invoiceaggregator.delivery.WebhookSigner;
import invoiceaggregator.delivery.XmlAsJson;
import invoiceaggregator.model.Group;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.TotalsTable;
import invoiceaggregator.work.Loop;
import invoiceaggregator.work.Relay;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.camel.Processor;
import org.apache.camel.spi.Registry;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires a relay to each delivery route. */
final class Sinks {
  private static final Logger LOG = LoggerFactory.getLogger(Sinks.class);
  // Files that are synced side by side share the work of the disk's journal.
  private static final int FILE_WRITERS = 8;
  private static final int FILES_AHEAD = 1024;
  private static final long CATCH_UP_MILLIS = 5000;

  private final Launch launch;
  private final Plan plan;
  private final Store store;
  private final String nodeId;
  private final FilePublisher files;
  private final WebhookSigner signer;
  private final List<Relay<Group>> relays = new ArrayList<>();
  private final @Nullable TotalsTable table;
  private @Nullable TotalsFiles totals;

  Sinks(Launch launch, Plan plan, Store store, String nodeId, Parts parts) throws IOException {
    this.launch = launch;
    this.plan = plan;
    this.store = store;
    this.nodeId = nodeId;
    this.files = new FilePublisher(nodeId);
    this.signer = new WebhookSigner(launch.settings().text("delivery.http.secret"), launch.clock());
    this.table = tableOf(launch.settings(), nodeId, parts);
  }

  private static @Nullable TotalsTable tableOf(Settings settings, String nodeId, Parts parts)
      throws IOException {
    if (!settings.isOn("delivery.database.url")) {
      return null;
    }
    String name = Stores.table(settings, "delivery.database.table");
    return parts.add(
        new TotalsTable(Stores.userDatabase(settings, "delivery.database", nodeId), name));
  }

  void describe(Map<String, String> placeholders) {
    placeholders.put("delivery.database.enabled", Boolean.toString(table != null));
    placeholders.put("delivery.file.enabled", Boolean.toString(plan.outbox() != null));
    placeholders.put(
        "delivery.file.directory",
        plan.outbox() == null ? "off" : FolderNames.forRoutes(plan.outbox()));
    placeholders.put("delivery.http.enabled", Boolean.toString(plan.receiver().target() != null));
    placeholders.put("delivery.http.timeout", Long.toString(plan.receiver().timeout().toMillis()));
  }

  void bind(Registry registry) {
    registry.bind(FilePublisher.BEAN, files);
    registry.bind("signRequest", signer);
    registry.bind("asXml", new JsonAsXml());
    registry.bind("asJson", new XmlAsJson());
    TotalsTable database = table;
    if (database != null) {
      registry.bind("deliveryDatabase", database.dataSource());
      registry.bind(
          "totalsRows",
          (Processor)
              delivery ->
                  delivery
                      .getIn()
                      .setBody(database.rowsOf(delivery.getIn().getMandatoryBody(Group.class))));
    }
  }

  void start(List<String> names, Routes routes, Path spool, Parts parts, Signal sealed) {
    warnOfRemoved(names);
    if (plan.outbox() != null) {
      totals = parts.add(new TotalsFiles(store, plan.outbox(), nodeId, launch.clock()));
      if (!launch.once()) {
        totals.start();
      }
    }
    for (String name : names) {
      TotalsTable database = name.equals("database") ? table : null;
      int concurrency =
          database != null
              ? database.writers()
              : name.equals("file") ? FILE_WRITERS : plan.receiver().concurrency();
      Sink.Kind kind =
          database != null
              ? Sink.Kind.TOTALS
              : Sink.Kind.of(routes.definitionOf(Sink.ROUTE_PREFIX + name));
      Sink sink = new Sink(name, store, routes.producer(), spool, files, kind, concurrency);
      Relay<Group> relay =
          parts.add(
              new Relay<>(
                  store,
                  nodeId,
                  launch.clock(),
                  sink,
                  concurrency + Sink.RENDERED_AHEAD,
                  name.equals("file") ? FILES_AHEAD : 16 * concurrency));
      relays.add(relay);
      sealed.wakes(relay::wake);
      relay.start();
    }
    parts.add(() -> relays.forEach(Relay::beginClosing));
    if (store.isShared()) {
      parts
          .add(
              new Loop(
                  "Ordering deliveries",
                  () -> {
                    catchUp();
                    return CATCH_UP_MILLIS;
                  }))
          .start();
    }
  }

  private void warnOfRemoved(List<String> names) {
    for (String sink : store.read(tx -> tx.deliveries().sinksWithWork())) {
      if (!names.contains(sink)) {
        LOG.warn(
            "Aggregates are waiting for the sink {}, but there is none: set it up again, or give them to a route from {}{}",
            sink,
            Sink.ROUTE_PREFIX,
            sink);
      }
    }
  }

  /** Whether any delivery was still behind one that has been made. */
  boolean catchUp() {
    return store.isShared()
        && store.read(tx -> tx.deliveries().anyBehind())
        && store.write(
                tx -> tx.controls().sinks().stream().mapToInt(tx.deliveries()::catchUp).sum())
            > 0;
  }

  List<Relay<Group>> relays() {
    return relays;
  }

  void wakeTotals() {
    if (totals != null) {
      totals.wake();
    }
  }

  void writeTotals() throws IOException {
    if (totals != null) {
      totals.update();
    }
  }
}
