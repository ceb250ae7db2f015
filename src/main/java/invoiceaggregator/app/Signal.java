package invoiceaggregator.app;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Lets one part wake others that are made after it. A lost signal only costs the next poll. */
final class Signal implements Runnable {
  private final List<Runnable> listeners = new CopyOnWriteArrayList<>();

  void wakes(Runnable listener) {
    listeners.add(listener);
  }

  @Override
  public void run() {
    listeners.forEach(Runnable::run);
  }
}
