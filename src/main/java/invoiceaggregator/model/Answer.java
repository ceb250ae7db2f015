package invoiceaggregator.model;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * How one attempt at a delivery or a service call ended, and what follows from that.
 *
 * @param status the HTTP status; 200 for a route that ended well without one; 0 for a fault
 * @param text for people: the fault, or the status and the start of the body
 * @param retryAfter the wait that the receiver asked for, in milliseconds
 * @param result the service's JSON object
 */
public record Answer(int status, String text, long retryAfter, @Nullable String result) {
  /** The status of an answer that came but cannot be used. */
  public static final int UNUSABLE = -1;

  /** The end of a route that went well without an HTTP status. */
  public static final Answer DONE = new Answer(200, "done", 0, null);

  private static final int REFUSALS_BEFORE_BLOCKING = 5;
  private static final long FIRST_BACK_OFF = 500;
  private static final long LONGEST_BACK_OFF = 30_000;

  public static Answer fault(String text) {
    return new Answer(0, text, 0, null);
  }

  public boolean isSuccess() {
    return status >= 200 && status < 300;
  }

  /** Whether the cause may pass by itself, so that it is retried for ever. */
  public boolean isPassing() {
    return status == 0 || status == 408 || status == 429 || status >= 500;
  }

  /** Whether this failure needs a person, given how many lasting ones there were with it. */
  public boolean blocks(int refusals) {
    return !isPassing() && (status == 410 || refusals >= REFUSALS_BEFORE_BLOCKING);
  }

  /** The wait after a number of failures, with jitter so that retries do not come in waves. */
  public long backOff(int failures) {
    long full = Math.min(LONGEST_BACK_OFF, FIRST_BACK_OFF << Math.min(failures - 1, 16));
    return Math.max(retryAfter, ThreadLocalRandom.current().nextLong(full / 2, full + 1));
  }
}
