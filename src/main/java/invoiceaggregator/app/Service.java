package invoiceaggregator.app;

import invoiceaggregator.completion.Sealer;
import invoiceaggregator.delivery.Sink;
import invoiceaggregator.ingest.Arrivals;
import invoiceaggregator.ingest.BatchReader;
import invoiceaggregator.ingest.EntryIds;
import invoiceaggregator.ingest.Folders;
import invoiceaggregator.ingest.HttpIntake;
import invoiceaggregator.ingest.Inbox;
import invoiceaggregator.ingest.Intake;
import invoiceaggregator.input.Reading;
import invoiceaggregator.model.CompletionRules;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.service.Callbacks;
import invoiceaggregator.service.ReadyEntries;
import invoiceaggregator.service.ServiceCalls;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.StoreSettings;
import invoiceaggregator.work.Node;
import invoiceaggregator.work.NodeLock;
import invoiceaggregator.work.Relay;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.camel.Processor;
import org.apache.camel.spi.Registry;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running node: makes the parts, and starts them in order. */
public final class Service implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Service.class);

  private final Launch launch;
  private final Settings settings;
  private final Plan plan;
  private final Parts parts;
  private final Signal entriesStored = new Signal();
  private final Signal answered = new Signal();
  private final Signal groupsDue = new Signal();
  private final Signal sealed = new Signal();
  private final Node node;

  private final Routes routes;
  private final Web web;
  final StagingSource staging;
  final Folders folders;
  final Upkeep upkeep;
  final Store store;
  final Intake intake;
  final Inbox inbox;
  final HttpIntake httpIntake;
  final Sinks sinks;
  final ReadyEntries readyEntries;
  @Nullable Relay<EntryRecord> calls;

  public static Service start(Launch launch) throws IOException {
    Parts parts = new Parts();
    try {
      Service service = new Service(launch, parts);
      service.startParts();
      return service;
    } catch (IOException | RuntimeException e) {
      parts.close();
      throw e;
    }
  }

  private Service(Launch launch, Parts parts) throws IOException {
    this.launch = launch;
    this.settings = launch.settings();
    this.plan = Plan.of(settings);
    this.parts = parts;
    StoreSettings database = Stores.store(settings);
    Path file = database.file();
    NodeLock lock =
        parts.add(file == null ? NodeLock.oneOfMany(settings.data()) : NodeLock.sole(file));
    folders = NodeFolders.prepare(settings, plan, lock, parts);
    Arrivals arrivals = new Arrivals(folders, plan.settle(), launch.clock());
    store = parts.add(Store.open(database, launch.clock(), lock.id(), launch.commits()));
    node = parts.add(new Node(store, lock));
    intake = new Intake(store, plan.correlation(), entriesStored);
    BatchReader reader =
        parts.add(new BatchReader(store, intake, node.id(), folders, plan.sliceSize()));
    Inbox.Setup files =
        new Inbox.Setup(folders, arrivals, plan.settle(), launch.clock(), settings::reading);
    inbox = new Inbox(store, intake, reader, node, files);
    httpIntake = new HttpIntake(store, intake, reader, files);
    staging = new StagingSource(launch, plan, store, intake, node.id(), parts);
    sinks = new Sinks(launch, plan, store, node.id(), parts);
    readyEntries = new ReadyEntries(store, intake);
    upkeep = parts.add(new Upkeep(settings, store, folders));
    web = parts.add(new Web(launch));
    routes =
        parts.add(
            new Routes(
                settings,
                plan,
                launch.clock(),
                launch.routes(),
                placeholders(),
                web.hasConsole(),
                this::bind));
  }

  private Map<String, String> placeholders() {
    Map<String, String> placeholders = new HashMap<>();
    placeholders.put("home", FolderNames.forRoutes(settings.home()));
    placeholders.put("node", node.id());
    placeholders.put("inbox.directory", FolderNames.forRoutes(folders.inbox()));
    placeholders.put(
        "inbox.poll",
        Long.toString(
            launch.once() ? 20 : Math.max(50, Math.min(500, plan.settle().toMillis() / 4))));
    Duration timeout = Objects.requireNonNullElse(plan.completion().timeout(), Routes.NEVER);
    placeholders.put("completion.timeout", Long.toString(timeout.toMillis()));
    placeholders.put("service.enabled", Boolean.toString(plan.service().target() != null));
    placeholders.put("service.timeout", Long.toString(plan.service().timeout().toMillis()));
    staging.describe(placeholders);
    sinks.describe(placeholders);
    return placeholders;
  }

  private void bind(Registry registry) {
    intake.bind(registry);
    inbox.bind(registry);
    staging.bind(registry);
    sinks.bind(registry);
    registry.bind("sealDueGroups", (Processor) timer -> groupsDue.run());
  }

  private void startParts() throws IOException {
    routes.start();
    checkReadings();
    List<String> sinkNames = routes.consumers(Sink.ROUTE_PREFIX);
    if (sinkNames.isEmpty()) {
      throw new SettingException(
          "There is no sink: set invoices.delivery.file.directory or invoices.delivery.http.url");
    }
    // The timeout is the route's, which a user may have edited.
    Duration timeout = Duration.ofMillis(routes.aggregator().getCompletionTimeout());
    CompletionRules rules =
        new CompletionRules(
            timeout.equals(Routes.NEVER) ? null : timeout,
            plan.completion().maxAge(),
            plan.completion().schedule());
    boolean hasService = routes.consumers(ServiceCalls.ROUTE).contains("");
    intake.start(
        new Intake.Wiring(
            routes.producer(),
            routes.aggregator(),
            !launch.once() && rules.timeout() != null,
            hasService));
    store.change(tx -> tx.controls().serviceStarted(sinkNames, plan.groupSize()));
    node.start();

    sinks.start(sinkNames, routes, folders.spool(), parts, sealed);
    if (plan.groupSize() > 0) {
      entriesStored.wakes(sealed);
    }
    if (!launch.once()) {
      Sealer sealer = parts.add(new Sealer(store, rules, sealed));
      groupsDue.wakes(sealer::wake);
      entriesStored.wakes(sealer::wake);
      sealer.start();
      upkeep.start();
    }
    parts.add(readyEntries).start();
    answered.wakes(readyEntries::wake);
    Callbacks callbacks = new Callbacks(store, answered);
    web.start(this, rules, callbacks, hasService);
    if (hasService) {
      startCalls(callbacks, web.url());
    } else if (store.read(tx -> tx.calls().queue().hasWork())) {
      LOG.warn(
          "Entries are waiting for a service, but there is none: set invoices.service.url, or `dismiss` them");
    }
    parts.add(intake::close);
    inbox.start();
    staging.start();
    if (routes.consumers("file:").isEmpty()) {
      inbox.notPolled();
    }
    LOG.info(
        "Started: inbox {}, store {}, sinks {}",
        folders.inbox(),
        Stores.store(settings),
        String.join(", ", sinkNames));
  }

  private void checkReadings() {
    for (Reading reading : settings.readings()) {
      var unused = EntryIds.of(routes.context(), reading);
      if (reading.route() != null && !routes.consumers(reading.route()).contains("")) {
        throw new SettingException(
            "input.route is " + reading.route() + ", but no route consumes from that");
      }
    }
  }

  private void startCalls(Callbacks callbacks, String url) {
    int concurrency = plan.service().concurrency();
    ServiceCalls lane =
        new ServiceCalls(routes.producer(), callbacks, url, plan.callbackTimeout(), answered);
    calls =
        parts.add(
            new Relay<>(store, node.id(), launch.clock(), lane, concurrency, 16 * concurrency));
    entriesStored.wakes(calls::wake);
    calls.start();
  }

  Duration settle() {
    return plan.settle();
  }

  /** Whether the sources have nothing more to give for now. */
  boolean isDrained() {
    return inbox.isDrained() && staging.isDrained();
  }

  public Store store() {
    return store;
  }

  /** The address of the HTTP server. */
  public String url() {
    return web.url();
  }

  /** Has every part look for work now, and not at its next poll. */
  public void wake() {
    node.wake();
    upkeep.wake();
    storeChanged();
  }

  /** Wakes the parts that a repair may have given work. */
  void storeChanged() {
    entriesStored.run();
    answered.run();
    sealed.run();
    sinks.wakeTotals();
  }

  @Override
  public void close() {
    parts.close();
  }
}
