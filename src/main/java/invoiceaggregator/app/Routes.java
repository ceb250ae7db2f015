package invoiceaggregator.app;

import invoiceaggregator.model.Faults;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.service.ServiceCalls;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Component;
import org.apache.camel.FailedToCreateRouteException;
import org.apache.camel.ManagementStatisticsLevel;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.Route;
import org.apache.camel.component.direct.DirectComponent;
import org.apache.camel.component.http.HttpComponent;
import org.apache.camel.component.properties.PropertiesComponent;
import org.apache.camel.main.BaseMainSupport;
import org.apache.camel.main.Main;
import org.apache.camel.main.MainListenerSupport;
import org.apache.camel.main.SimpleMainShutdownStrategy;
import org.apache.camel.model.AggregateDefinition;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.ProcessDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.errorhandler.DefaultErrorHandlerDefinition;
import org.apache.camel.processor.aggregate.AggregateProcessor;
import org.apache.camel.spi.Registry;
import org.apache.camel.support.LifecycleStrategySupport;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.jspecify.annotations.Nullable;

/** Camel Main, with the shipped routes and the user's. */
final class Routes implements AutoCloseable {
  /** Camel's timeout cannot be off, so this stands for it. */
  static final Duration NEVER = Duration.ofDays(36_500);

  private static final String SERVICE_ENABLED = "{{invoices.service.enabled}}";

  private final Main main = new Main();
  private @Nullable AggregateDefinition aggregate;

  /**
   * Prepares Camel, without starting it.
   *
   * @param folder route files that replace shipped ones of the same name, or are added
   * @param placeholders what routes may use beside the settings, and in place of them
   * @param watched whether the console shows the routes
   */
  Routes(
      Settings settings,
      Plan plan,
      Clock clock,
      @Nullable Path folder,
      Map<String, String> placeholders,
      boolean watched,
      Consumer<Registry> beans)
      throws IOException {
    Map<String, byte[]> files = files(folder);
    Properties properties = new Properties();
    properties.putAll(settings.all());
    placeholders.forEach((key, value) -> properties.put(SettingsSources.PREFIX + key, value));
    main.setOverrideProperties(properties);
    // The default adds a shutdown hook even when told not to, and never removes it.
    main.setShutdownStrategy(new SimpleMainShutdownStrategy());
    main.configure()
        .withName("invoice-aggregator")
        .withRoutesCollectorEnabled(false)
        .withStreamCachingEnabled(false)
        .withJmxEnabled(watched)
        .withJmxManagementStatisticsLevel(ManagementStatisticsLevel.Default)
        .withShutdownTimeout(2)
        .withShutdownLogInflightExchangesOnTimeout(false)
        .withShutdownSuppressLoggingOnTimeout(true);
    main.addMainListener(
        new MainListenerSupport() {
          @Override
          public void afterConfigure(BaseMainSupport configured) {
            CamelContext context = context();
            beans.accept(context.getRegistry());
            configure(context, plan);
            context
                .getCamelContextExtension()
                .registerEndpointCallback(
                    (uri, endpoint) -> HttpDefaults.guard(endpoint, plan, clock));
            files.forEach((name, yaml) -> load(context, name, yaml));
            List<RouteDefinition> routes = ((ModelCamelContext) context).getRouteDefinitions();
            aggregate = IntakeRouteCheck.check(routes);
            if (routes.stream().noneMatch(route -> mayBeService(context, route))) {
              routes.forEach(Routes::removeAwaitService);
            }
          }
        });
  }

  private static Map<String, byte[]> files(@Nullable Path folder) throws IOException {
    Map<String, byte[]> files = new TreeMap<>();
    for (String name : Shipped.list("routes")) {
      files.put(name, Shipped.read("routes/" + name));
    }
    if (folder != null) {
      if (!Files.isDirectory(folder)) {
        throw new SettingException("There is no routes folder " + folder);
      }
      try (DirectoryStream<Path> own = Files.newDirectoryStream(folder, "[!.]*.{yaml,yml}")) {
        for (Path file : own) {
          files.put(
              file.getFileName().toString().replaceFirst("\\.yml$", ".yaml"),
              Files.readAllBytes(file));
        }
      }
    }
    return files;
  }

  private static void configure(CamelContext context, Plan plan) {
    // Camel would prefer the environment to --set.
    ((PropertiesComponent) context.getPropertiesComponent())
        .setEnvironmentVariableMode(PropertiesComponent.ENVIRONMENT_VARIABLES_MODE_FALLBACK);
    // A failure is recorded and reported with its entry or delivery, without a stack trace.
    DefaultErrorHandlerDefinition quiet = new DefaultErrorHandlerDefinition();
    quiet.logExhausted(false);
    context.getCamelContextExtension().setErrorHandlerFactory(quiet);
    context.addComponent("file", new FolderNames());
    // A slice must not keep its transaction open while it waits for a stopped route.
    context.getComponent("direct", DirectComponent.class).setBlock(false);
    context.addLifecycleStrategy(
        new LifecycleStrategySupport() {
          @Override
          public void onComponentAdd(String name, Component component) {
            if (component instanceof HttpComponent http) {
              HttpDefaults.apply(http, plan);
            }
          }
        });
  }

  private static boolean mayBeService(CamelContext context, RouteDefinition route) {
    String from = context.resolvePropertyPlaceholders(route.getInput().getEndpointUri());
    return IntakeRouteCheck.plain(String.valueOf(from)).equals(ServiceCalls.ROUTE)
        && !(SERVICE_ENABLED.equals(route.getPrecondition())
            && "false".equals(context.resolvePropertyPlaceholders(SERVICE_ENABLED)));
  }

  /** Even a step that does nothing costs each entry about a microsecond. */
  private static void removeAwaitService(ProcessorDefinition<?> parent) {
    for (ProcessorDefinition<?> step : List.copyOf(parent.getOutputs())) {
      if (step instanceof ProcessDefinition process
          && "awaitService".equals(process.getRef())
          && parent.getOutputs().size() > 1) {
        parent.getOutputs().remove(step);
      } else {
        removeAwaitService(step);
      }
    }
  }

  private static void load(CamelContext context, String name, byte[] yaml) {
    try {
      PluginHelper.getRoutesLoader(context).loadRoutes(ResourceHelper.fromBytes(name, yaml));
    } catch (Exception e) {
      throw new SettingException(
          "The route file " + name + " cannot be loaded: " + Faults.describe(e));
    }
  }

  void start() {
    try {
      main.start();
    } catch (RuntimeException e) {
      SettingException wrong = Faults.find(e, SettingException.class);
      FailedToCreateRouteException route = Faults.find(e, FailedToCreateRouteException.class);
      throw wrong != null
          ? wrong
          : new SettingException(
              (route == null ? "The routes" : "Route " + route.getRouteId())
                  + " cannot start: "
                  + Faults.describe(e));
    }
  }

  CamelContext context() {
    return Objects.requireNonNull(main.getCamelContext());
  }

  ProducerTemplate producer() {
    return context().createProducerTemplate();
  }

  AggregateProcessor aggregator() {
    String id = Objects.requireNonNull(aggregate).getId();
    return Objects.requireNonNull(context().getProcessor(id, AggregateProcessor.class));
  }

  /** The rest of the address of each route that consumes from one with this prefix. */
  List<String> consumers(String prefix) {
    return context().getRoutes().stream()
        .map(Routes::addressOf)
        .filter(uri -> uri.startsWith(prefix))
        .map(uri -> uri.substring(prefix.length()))
        .sorted()
        .toList();
  }

  /** The route from this address. */
  RouteDefinition definitionOf(String address) {
    return context().getRoutes().stream()
        .filter(route -> addressOf(route).equals(address))
        .map(route -> ((ModelCamelContext) context()).getRouteDefinition(route.getId()))
        .findFirst()
        .orElseThrow();
  }

  private static String addressOf(Route route) {
    return IntakeRouteCheck.plain(route.getEndpoint().getEndpointUri());
  }

  @Override
  public void close() {
    main.stop();
  }
}
