package invoiceaggregator.cli;

import invoiceaggregator.app.Launch;
import invoiceaggregator.app.Service;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stops the service on SIGTERM, even one that is still starting. Cutting that short is safe, since
 * even kill -9 is.
 */
final class Termination implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Termination.class);
  private static final int SECONDS_TO_STOP = 8;

  private final Launch launch;
  private final CompletableFuture<Runnable> stop = new CompletableFuture<>();
  private final Thread hook = new Thread(this::terminate, "Stopping");

  Termination(Launch launch) {
    this.launch = launch;
    Runtime.getRuntime().addShutdownHook(hook);
  }

  Service start() throws IOException {
    Service service = Service.start(launch);
    stop.complete(service::close);
    return service;
  }

  /** Waits for the signal, which ends the process. */
  int await() throws InterruptedException {
    new CountDownLatch(1).await();
    return Exit.FINE;
  }

  private void terminate() {
    LOG.info("Stopping; open groups stay open");
    stop.thenAcceptAsync(Runnable::run)
        .completeOnTimeout(null, SECONDS_TO_STOP, TimeUnit.SECONDS)
        .join();
    LOG.info("Stopped");
    Runtime.getRuntime().halt(launch.once() ? Exit.FAILED : Exit.FINE);
  }

  @Override
  public void close() {
    // A start that failed has left nothing to stop.
    stop.complete(() -> {});
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      LOG.debug("The hook is running, and will end the process", e);
    }
  }
}
