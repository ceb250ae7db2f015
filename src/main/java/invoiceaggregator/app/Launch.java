package invoiceaggregator.app;

import invoiceaggregator.store.Store;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import org.jspecify.annotations.Nullable;

/**
 * How the service is to run. Tests give it a clock that they can move, and commits that can fail.
 *
 * @param routes the folder of the user's routes, if any
 * @param once whether it only does what is waiting, without timeouts or a console
 */
public record Launch(
    Settings settings, @Nullable Path routes, boolean once, Clock clock, Store.Commits commits) {

  /** With the given routes folder, or else the home's if it has one. */
  public static Launch of(Settings settings, @Nullable Path routes, boolean once) {
    Path own = settings.home().resolve("routes");
    return new Launch(
        settings,
        routes == null && Files.isDirectory(own) ? own : routes,
        once,
        Clock.systemUTC(),
        Store.Commits.PLAIN);
  }
}
