package invoiceaggregator.faults;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Jar;
import java.util.List;
import java.util.stream.Stream;

/** What a running jar logs from now on. */
final class Log {
  private final Jar.Running service;
  private final int start;

  Log(Jar.Running service) {
    this.service = service;
    this.start = service.log().length();
  }

  /** Waits for one line that has all these words. */
  void await(String... words) {
    Home.await()
        .untilAsserted(
            () ->
                assertThat(text().lines())
                    .as("a line with %s", List.of(words))
                    .anyMatch(line -> Stream.of(words).allMatch(line::contains)));
  }

  void assertNoStackTrace() {
    assertThat(text()).doesNotContain(" ERROR ").doesNotContainPattern("(?m)^\\s+at ");
  }

  private String text() {
    return service.log().substring(start);
  }
}
