package invoiceaggregator.model;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Times on the wall clock of a zone. One that a clock change skips comes at the change, and one
 * that it repeats comes only the first time.
 */
public final class Schedule {
  private static final Pattern TIME_OF_DAY = Pattern.compile("\\d{1,2}:\\d\\d(:\\d\\d)?");

  private final List<ExecutionTime> times;
  private final ZoneId zone;

  private Schedule(List<ExecutionTime> times, ZoneId zone) {
    this.times = times;
    this.zone = zone;
  }

  /**
   * Reads times of day ({@code 09:00,17:30}), or cron with five fields or with seconds first.
   *
   * @throws IllegalArgumentException if it is neither
   */
  public static Schedule parse(String text, ZoneId zone) {
    List<String> crons =
        text.contains(":")
            ? Arrays.stream(text.split(",", -1)).map(time -> daily(time.strip())).toList()
            : List.of(text.strip());
    Schedule schedule = new Schedule(crons.stream().map(Schedule::cron).toList(), zone);
    if (schedule.next(0) == Long.MAX_VALUE) {
      throw new IllegalArgumentException("That time never comes");
    }
    return schedule;
  }

  private static String daily(String time) {
    if (!TIME_OF_DAY.matcher(time).matches()) {
      throw new IllegalArgumentException("'" + time + "' is not a time of day");
    }
    String[] parts = (time + ":0").split(":", -1);
    return parts[2] + " " + parts[1] + " " + parts[0] + " * * *";
  }

  private static ExecutionTime cron(String text) {
    CronType type = text.split("\\s+", -1).length == 5 ? CronType.UNIX : CronType.SPRING53;
    CronParser parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(type));
    return ExecutionTime.forCron(parser.parse(text).validate());
  }

  /** The first scheduled time after {@code millis}, or {@link Long#MAX_VALUE}. */
  public long next(long millis) {
    // Cron runs on UTC, which stands in for a wall clock that never changes.
    ZonedDateTime wall =
        LocalDateTime.ofInstant(Instant.ofEpochMilli(millis), zone).atZone(ZoneOffset.UTC);
    while (true) {
      ZonedDateTime after = wall.withNano(0);
      wall =
          times.stream()
              .flatMap(time -> time.nextExecution(after).stream())
              .min(ZonedDateTime::compareTo)
              .orElse(after);
      if (wall.equals(after)) {
        return Long.MAX_VALUE;
      }
      long at = instantOf(wall.toLocalDateTime());
      if (at > millis) {
        return at;
      }
    }
  }

  private long instantOf(LocalDateTime wall) {
    ZoneOffsetTransition change = zone.getRules().getTransition(wall);
    return change != null && change.isGap()
        ? change.getInstant().toEpochMilli()
        : wall.atZone(zone).toInstant().toEpochMilli();
  }
}
