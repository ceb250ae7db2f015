package invoiceaggregator.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          09:00, 17:30    | 2027-01-04T08:00:00Z | 2027-01-04T16:30:00Z | 2027-01-05T08:00:00Z
          9:00:30         | 2027-01-04T08:00:29.999Z | 2027-01-04T08:00:30Z | 2027-01-05T08:00:30Z
          0 9 * * MON-FRI | 2027-01-07T12:00:00Z | 2027-01-08T08:00:00Z | 2027-01-11T08:00:00Z
          */20 * * * * *  | 2027-01-04T08:00:01Z | 2027-01-04T08:00:20Z | 2027-01-04T08:00:40Z
          0 0 18 L * *    | 2027-02-01T00:00:00Z | 2027-02-28T17:00:00Z | 2027-03-31T16:00:00Z
          # Clocks go forward over 02:30, which then comes at the change.
          02:30           | 2027-03-27T12:00:00Z | 2027-03-28T01:00:00Z | 2027-03-29T00:30:00Z
          02:15,02:45     | 2027-03-27T12:00:00Z | 2027-03-28T01:00:00Z | 2027-03-29T00:15:00Z
          # Clocks go back, and 02:30 comes only the first time.
          02:30           | 2027-10-30T12:00:00Z | 2027-10-31T00:30:00Z | 2027-11-01T01:30:00Z
          02:30           | 2027-10-31T01:10:00Z | 2027-11-01T01:30:00Z | 2027-11-02T01:30:00Z
          """)
  void nextTimes(String text, Instant from, Instant first, Instant second) {
    Schedule schedule = Schedule.parse(text, BERLIN);

    assertThat(Instant.ofEpochMilli(schedule.next(from.toEpochMilli()))).isEqualTo(first);
    assertThat(Instant.ofEpochMilli(schedule.next(first.toEpochMilli()))).isEqualTo(second);
  }

  @ParameterizedTest
  @ValueSource(strings = {"25:00", "09:60", "09:00,", "9", "daily", "0 9 * *", "0 9 31 2 *"})
  void refusesWhatNeverComes(String text) {
    assertThatThrownBy(() -> Schedule.parse(text, BERLIN))
        .isInstanceOf(IllegalArgumentException.class);
  }
}
