package invoiceaggregator.app;

import invoiceaggregator.console.Access;
import invoiceaggregator.console.Api;
import invoiceaggregator.console.ApiServlet;
import invoiceaggregator.console.CallbackServlet;
import invoiceaggregator.console.ConsolePassword;
import invoiceaggregator.console.ConsoleSettings;
import invoiceaggregator.console.ConsoleSettings.Tls;
import invoiceaggregator.console.ConsoleSettings.User;
import invoiceaggregator.console.EntriesServlet;
import invoiceaggregator.console.HealthServlet;
import invoiceaggregator.console.MetricsServlet;
import invoiceaggregator.console.WebServer;
import invoiceaggregator.model.CompletionRules;
import invoiceaggregator.service.Callbacks;
import invoiceaggregator.store.Store;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires the one HTTP server. It runs only if something needs it. */
final class Web implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Web.class);

  private final Launch launch;
  private final Settings settings;
  private final boolean console;
  private @Nullable WebServer server;

  Web(Launch launch) {
    this.launch = launch;
    this.settings = launch.settings();
    this.console = settings.flag("console.enabled") && !launch.once();
  }

  boolean hasConsole() {
    return console;
  }

  void start(Service service, CompletionRules rules, Callbacks callbacks, boolean hasService) {
    String token = settings.isOn("intake.token") ? settings.required("intake.token") : null;
    if (!console && (launch.once() || (!hasService && token == null))) {
      return;
    }
    WebServer web = server();
    web.mount(Callbacks.PATH + "*", Access.OPEN, new CallbackServlet(callbacks));
    Store store = service.store();
    web.mount("/health", Access.OPEN, new HealthServlet(store));
    web.mount("/metrics", Access.LOGIN, new MetricsServlet(store, service.folders));
    if (console) {
      Api api =
          new Api(store, rules, settings.home())
              .withUpkeep(() -> Upkeep.purge(settings, store), () -> Backups.writeInData(settings));
      web.mount(ApiServlet.PATH + "/*", Access.LOGIN, new ApiServlet(api, service::storeChanged));
    }
    web.mount(
        EntriesServlet.PATH,
        Access.bearerOrLogin(token),
        new EntriesServlet(service.httpIntake, settings.size("intake.max-size")));
    web.start();
    if (token != null) {
      LOG.info("Entries: POST {}{}", web.url(), EntriesServlet.PATH);
    }
    if (console) {
      LOG.info(
          "Console: {}/hawtio/ as {}{}",
          web.url(),
          settings.required("console.user"),
          settings.text("console.password") == null
              ? ", with the password in " + passwordFile()
              : "");
    }
  }

  /** After {@code run --once}, call-backs to this address are taken by the next {@code run}. */
  String url() {
    return server().url();
  }

  private synchronized WebServer server() {
    if (server == null) {
      Tls tls =
          settings.isOn("console.tls.keystore")
              ? new Tls(
                  settings.path("console.tls.keystore"),
                  Objects.toString(settings.text("console.tls.password"), ""))
              : null;
      server =
          new WebServer(
              new ConsoleSettings(
                  console,
                  settings.required("console.host"),
                  settings.number("console.port", 0, 65_535),
                  settings.text("console.public-url"),
                  users(),
                  tls));
    }
    return server;
  }

  private List<User> users() {
    List<User> users = new ArrayList<>();
    if (console) {
      String password = settings.text("console.password");
      users.add(
          new User(
              settings.required("console.user"),
              password != null ? password : ConsolePassword.readOrCreate(passwordFile()),
              false));
      for (String name : settings.namesBelow("console.users.")) {
        String prefix = "console.users." + name;
        users.add(
            new User(
                name,
                settings.required(prefix + ".password"),
                settings.flag(prefix + ".read-only")));
      }
    }
    return users;
  }

  private Path passwordFile() {
    return settings.data().resolve("console-password");
  }

  @Override
  public synchronized void close() {
    if (server != null) {
      server.close();
    }
  }
}
