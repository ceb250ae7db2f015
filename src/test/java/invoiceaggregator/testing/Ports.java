package invoiceaggregator.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;

/** Ports for servers that must be told theirs in advance, or that stop and come back. */
public final class Ports {
  // Below those that the system gives to any socket that asks, so none of these can take one.
  private static final int FIRST = 12_000;
  private static final int COUNT = 20_000;

  // Each JVM starts somewhere else.
  private static int next = ThreadLocalRandom.current().nextInt(COUNT);

  private Ports() {}

  /** A loopback port that was free a moment ago. */
  public static synchronized int free() {
    for (int tries = 0; tries < COUNT; tries++) {
      try (var socket =
          new ServerSocket(FIRST + next++ % COUNT, 1, InetAddress.getLoopbackAddress())) {
        return socket.getLocalPort();
      } catch (BindException taken) {
        // The next may be free.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    throw new IllegalStateException("No port is free");
  }
}
