package invoiceaggregator.console;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Makes a client wait between guesses once several were wrong. */
final class Throttle {
  private static final Logger LOG = LoggerFactory.getLogger(Throttle.class);
  private static final int FREE_GUESSES = 5;
  private static final int LONGEST_WAIT_SECONDS = 30;
  private static final Duration MEMORY = Duration.ofMinutes(5);
  private static final int MAX_CLIENTS = 10_000;

  private final InstantSource clock;
  private final Map<String, Failures> failures = new LinkedHashMap<>(16, 0.75f, true);

  private record Failures(int count, Instant last) {
    Instant nextGuess() {
      return count < FREE_GUESSES
          ? Instant.MIN
          : last.plusSeconds(
              (long) Math.min(LONGEST_WAIT_SECONDS, Math.pow(2, count - FREE_GUESSES + 1)));
    }
  }

  Throttle(InstantSource clock) {
    this.clock = clock;
  }

  /**
   * Tries a guess, or refuses with 429 while its client has to wait. A right guess does not clear
   * the count, or a busy script would keep clearing it for a guesser at the same address.
   */
  synchronized boolean attempt(String client, BooleanSupplier guess) {
    Instant now = clock.instant();
    Failures before = failures.get(client);
    if (before != null && now.isBefore(before.nextGuess())) {
      long seconds = Duration.between(now, before.nextGuess()).minusNanos(1).toSeconds() + 1;
      throw new Refusal(
          429,
          "Too many failed logins. Try again in " + seconds + " s.",
          Map.of("Retry-After", Long.toString(seconds)));
    }
    if (guess.getAsBoolean()) {
      return true;
    }
    int count = before == null || now.isAfter(before.last().plus(MEMORY)) ? 1 : before.count() + 1;
    failures.put(client, new Failures(count, now));
    if (count == FREE_GUESSES) {
      LOG.warn("{} failed logins by {}; further tries have to wait", count, client);
    }
    if (failures.size() > MAX_CLIENTS) {
      failures.remove(failures.keySet().iterator().next());
    }
    return false;
  }
}
