package invoiceaggregator.app;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Inbox;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Stored;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs every YAML example of docs/custom-routes.md. Each says in its first line where it goes. */
class RouteExamplesTest {
  private final Map<String, String> examples = new HashMap<>();

  @Test
  void theExamplesDoWhatThePageSays(@TempDir Path folder) throws IOException {
    Pattern.compile("(?s)```yaml\n(.*?)\n(.*?)```")
        .matcher(Files.readString(Path.of("docs/custom-routes.md")))
        .results()
        .forEach(block -> examples.put(block.group(1), block.group(2)));
    try (Receiver receiver = Receiver.start();
        Home home = new Home(folder, Database.SQLITE).set("delivery.http.url", receiver.url())) {
      home.addRoute("deliver-audit.camel.yaml", examples.remove("# deliver-audit.camel.yaml"));
      home.editRoute(
          "intake.camel.yaml",
          route ->
              put(
                  "# intake.camel.yaml, before aggregate",
                  put(
                      "# intake.camel.yaml, in place of correlationExpression",
                      route,
                      "correlationExpression:\n.*\n.*\n"),
                  "(?=- aggregate:)"));
      home.editRoute(
          "deliver-http.camel.yaml",
          route ->
              put(
                  "# deliver-http.camel.yaml, before signRequest",
                  route,
                  "(?=- process:\n +ref: signRequest)"));
      assertThat(examples).as("examples that this test does not run").isEmpty();
      Inbox.drop(
          home.inbox(),
          "a.csv",
          """
          companyId,invoiceId,amount,invoiceDate,status
          C4,1,1.00,2026-11-30,
          C4,2,2.00,2026-12-01,draft
          C4,3,4.00,2026-12-02,disputed
          C4,4,8.00,2026-12-03,final
          C4,5,16.00,2026-12-31,
          """);

      home.runOnce();

      assertThat(Stored.states(home, "a.csv"))
          .isEqualTo("aggregated skipped held aggregated aggregated");
      assertThat(Outbox.in(folder.resolve("audit")).documents())
          .hasSize(2)
          .isEqualTo(home.outbox().documents());
      assertThat(receiver.requests())
          .map(
              request ->
                  request.json().at("/key/key").asText() + ": " + request.header("X-Entry-Count"))
          .containsExactlyInAnyOrder("C4 2026-11: 1", "C4 2026-12: 2");
    }
  }

  /** Replaces what the pattern matches after a line's indentation with the example. */
  private String put(String example, String route, String pattern) {
    Matcher place = Pattern.compile("(?m)^( +)" + pattern).matcher(route);
    assertThat(place.find()).as(example).isTrue();
    String rest = route.substring(place.end()).stripLeading();
    int indent = place.group(1).length();
    return route.substring(0, place.start())
        + examples.remove(example).indent(indent)
        + " ".repeat(indent)
        + rest;
  }
}
