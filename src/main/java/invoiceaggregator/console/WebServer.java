package invoiceaggregator.console;

import invoiceaggregator.console.ConsoleSettings.Tls;
import invoiceaggregator.console.ConsoleSettings.User;
import invoiceaggregator.model.SettingException;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Objects;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.HostPort;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The service's one HTTP port. Mount servlets, then start it. */
public final class WebServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);
  // Further requests wait for a thread.
  static final int MAX_THREADS = 200;
  private static final int STOP_MILLIS = 1000;

  private final ConsoleSettings settings;
  private final InstantSource clock;
  private final List<Mount> mounts = new ArrayList<>();
  private @Nullable ServerConnector connector;
  private volatile int port;
  private boolean started;

  record Mount(String pathSpec, Access access, HttpServlet servlet) {}

  public WebServer(ConsoleSettings settings) {
    this(settings, InstantSource.system());
  }

  WebServer(ConsoleSettings settings, InstantSource clock) {
    this.settings = settings;
    this.clock = clock;
    this.port = settings.port();
  }

  /** Who made this request: a user's name, "intake-token" or "anonymous". */
  static String user(HttpServletRequest request) {
    User user = Guard.user(request);
    return user == null ? "anonymous" : user.name();
  }

  /** Serves an exact path ({@code /health}) or a prefix ({@code /api/*}); the closest one wins. */
  public synchronized void mount(String pathSpec, Access access, HttpServlet servlet) {
    if (started) {
      throw new IllegalStateException("Mount " + pathSpec + " before the server starts");
    }
    mounts.add(new Mount(pathSpec, access, servlet));
  }

  /**
   * Starts answering.
   *
   * @throws SettingException if the port is taken or the keystore cannot be read
   */
  public synchronized void start() {

    started = true;
    Server server = bind().getServer();
    server.setHandler(servlets());
    server.setErrorHandler(WebServer::plainError);
    try {
      server.start();
    } catch (Exception e) {
      close();
      throw new IllegalStateException("The HTTP server did not start: " + e.getMessage(), e);
    }
  }

  /** The port. If the setting is 0, the first call takes a free one, even before the start. */
  int port() {
    if (port == 0) {
      bind();
    }
    return port;
  }

  /** The address to give to others, with no slash at its end. */
  public String url() {
    if (settings.publicUrl() != null) {
      return settings.publicUrl();
    }
    String host = HostPort.normalizeHost(settings.host());
    boolean everyNetwork = host.equals("0.0.0.0") || host.equals("[::]");
    return (settings.https() ? "https://" : "http://")
        + (everyNetwork ? "localhost" : host)
        + ":"
        + port();
  }

  @Override
  public synchronized void close() {

    if (connector != null) {
      try {
        connector.getServer().stop();
      } catch (Exception e) {
        LOG.warn("The HTTP server did not stop cleanly", e);
      }
      connector.close();
    }
  }

  private synchronized ServerConnector bind() {
    if (connector != null) {
      return connector;
    }
    var threads = new QueuedThreadPool(MAX_THREADS, 4);
    threads.setName("http");
    threads.setStopTimeout(STOP_MILLIS);
    var server = new Server(threads);
    var http = new HttpConfiguration();
    http.setSendServerVersion(false);
    // Whether the certificate fits the name is for the client to judge; probes ask by address.
    http.addCustomizer(new SecureRequestCustomizer(false));
    var listener =
        new ServerConnector(
            server,
            settings.tls() == null ? null : tls(settings.tls()),
            new HttpConnectionFactory(http));
    listener.setHost(settings.host());
    listener.setPort(settings.port());
    try {
      listener.open();
    } catch (IOException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      throw new SettingException(
          "Cannot listen on %s port %d: %s. Change invoices.console.port or invoices.console.host."
              .formatted(
                  settings.host(),
                  settings.port(),
                  Objects.requireNonNullElse(cause.getMessage(), "no such address")));
    }
    server.addConnector(listener);
    port = listener.getLocalPort();
    connector = listener;
    return listener;
  }

  private static SslContextFactory.Server tls(Tls tls) {
    try {
      KeyStore keys = KeyStore.getInstance(tls.keystore().toFile(), tls.password().toCharArray());
      for (String alias : Collections.list(keys.aliases())) {
        if (keys.isKeyEntry(alias)) {
          var factory = new SslContextFactory.Server();
          factory.setKeyStore(keys);
          factory.setKeyStorePassword(tls.password());
          return factory;
        }
      }
      throw new GeneralSecurityException("it holds no private key");
    } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
      throw new SettingException(
          "Cannot use the keystore %s: %s. Check invoices.console.tls.keystore and invoices.console.tls.password."
              .formatted(tls.keystore(), e.getMessage()));
    }
  }

  private ServletContextHandler servlets() {
    var logins = new Logins(settings, port, clock);
    var crossSite = new CrossSite(settings.publicUrl());
    var context = new ServletContextHandler("/");
    if (settings.enabled()) {
      context.setSessionHandler(logins.sessionHandler());
      mounts.addAll(Hawtio.mounts(logins, crossSite));
    }
    var access = new HashMap<String, Access>();
    for (Mount mount : mounts) {
      String name = "servlet at " + mount.pathSpec();
      context.addServlet(new ServletHolder(name, mount.servlet()), mount.pathSpec());
      access.put(name, mount.access());
    }
    context.addFilter(
        new Guard(access, logins, crossSite), "/*", EnumSet.of(DispatcherType.REQUEST));
    return context;
  }

  /** Jetty's own error page would show the exception, which belongs in the log. */
  private static boolean plainError(Request request, Response response, Callback done) {
    response.getHeaders().put("Content-Type", "text/plain;charset=utf-8");
    Content.Sink.write(response, true, HttpStatus.getMessage(response.getStatus()) + "\n", done);
    return true;
  }
}
