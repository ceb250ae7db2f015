package invoiceaggregator.testing;

import java.net.InetAddress;
import java.net.ServerSocket;

/** Ports for servers that must be told theirs in advance. */
public final class Ports {
  private Ports() {}

  /** A loopback port that was free a moment ago. */
  public static int free() {
    return Unchecked.get(
        () -> {
          try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
          }
        });
  }
}
