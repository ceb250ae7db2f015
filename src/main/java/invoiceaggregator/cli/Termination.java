package invoiceaggregator.cli;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Stops the service on SIGTERM. Cutting that short is safe, since even kill -9 is. */
final class Termination implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Termination.class);
  private static final int SECONDS_TO_STOP = 8;

  private final Thread hook;

  Termination(Runnable stop, int status) {
    hook =
        new Thread(
            () -> {
              LOG.info("Stopping; open groups stay open");
              CompletableFuture.runAsync(stop)
                  .completeOnTimeout(null, SECONDS_TO_STOP, TimeUnit.SECONDS)
                  .join();
              LOG.info("Stopped");
              Runtime.getRuntime().halt(status);
            });
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** Waits for the signal, which ends the process. */
  int await() throws InterruptedException {
    new CountDownLatch(1).await();
    return Exit.FINE;
  }

  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException e) {
      LOG.debug("The hook is running, and will end the process", e);
    }
  }
}
