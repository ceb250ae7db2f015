package invoiceaggregator.model;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;

/** Times as users see them, which is in UTC. */
public final class Times {
  private Times() {}

  /** To the second. */
  public static String text(long epochMillis) {
    return Instant.ofEpochSecond(Math.floorDiv(epochMillis, 1000)).toString();
  }

  public static String day(long epochMillis) {
    return LocalDate.ofInstant(Instant.ofEpochMilli(epochMillis), ZoneOffset.UTC).toString();
  }
}
