package invoiceaggregator.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import invoiceaggregator.cli.Cli;
import invoiceaggregator.console.ConsoleSettings.User;
import invoiceaggregator.model.CompletionRules;
import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ApiTest {
  private static final HttpClient CLIENT = HttpClient.newHttpClient();
  private static final String HEAD = "companyId,invoiceId,amount,currency\n";
  @TempDir static Path folder;
  private static Home home;

  @BeforeAll
  static void start() {
    home =
        new Home(folder, Database.SQLITE)
            .set("console.enabled", true)
            .set("console.password", "secret")
            .set("console.users.auditor.password", "secret")
            .set("console.users.auditor.read-only", true)
            .start()
            .read("a.csv", HEAD + "A & B,1,100,EUR\nA & B,2,5,EUR\nA & B,3,6,EUR\nC,1,7,EUR\n")
            .read("b.csv", HEAD + "C,1,8,EUR\n")
            .read("c.csv", HEAD + "D,1,1,EUR\n")
            .read("d.csv", HEAD + "D,1,2,EUR\n");
  }

  @AfterAll
  static void stop() {
    home.close();
  }

  @Test
  void theTwinsAnswerAsTheCommandsDo() {
    assertThat(json(get("/api/status"))).isEqualTo(home.command("status", "--json").json());
    assertThat(json(get("/api/search?company=c&batch=")))
        .isEqualTo(home.command("search", "--company", "c", "--json").json());
    assertThat(json(get("/api/trace/a.csv")))
        .isEqualTo(home.command("trace", "B1", "--json").json());
    assertThat(json(get("/api/reconcile"))).isEqualTo(home.command("reconcile", "--json").json());
    assertThat(get("/api/search?format=csv").body())
        .isEqualTo(home.command("search", "--csv").out());
    assertThat(get("/api/report?from=2020-01-01&to=2999-01-01").body())
        .contains("A & B")
        .isEqualTo(home.command("report", "--from", "2020-01-01", "--to", "2999-01-01").out());
  }

  @Test
  void aPageLinksToTheNext() {
    HttpResponse<String> first = get("/api/search?company=a%26b&limit=2");
    HttpResponse<String> last =
        get(first.headers().firstValue("Link").orElseThrow().replaceAll("^<|>.*", ""));

    assertThat(json(first).findValuesAsText("invoiceId")).containsExactly("3", "2");
    assertThat(json(last).findValuesAsText("invoiceId")).containsExactly("1");
    assertThat(last.headers().firstValue("Link")).isEmpty();
  }

  @Test
  void aHeldEntryIsListedWithWhatItMayCorrect() {
    JsonNode held = json(get("/api/conflicts?state=held")).get(0);

    assertThat(held.get("mayCorrect").findValuesAsText("entryId")).containsExactly("E3-0");
    assertThat(json(get("/api/conflicts?state=duplicate"))).isEmpty();
    assertThat(json(get("/api/batches?limit=1")).at("/0/entries/held").asInt()).isEqualTo(1);
  }

  @Test
  void aRepairIsRecordedWithItsUser() {
    String body = "{\"ids\": [\"E2-0\"], \"replace\": true, \"reason\": \"Agreed by phone\"}";

    assertThat(json(send("admin", "POST", "/api/release", body)).get("released").asInt())
        .isEqualTo(1);
    home.awaitCount(State.WAITING, 0);

    assertThat(home.command("trace", "E2-0").out())
        .contains("By admin: ", "Reason: Agreed by phone", "is open");
    assertThat(send("admin", "POST", "/api/release?ids=E2-0", "").statusCode()).isEqualTo(409);
  }

  @Test
  void aWrongRequestIsRefusedAndChangesNothing() {
    for (String body :
        List.of(
            "{\"compny\": \"C\"}",
            "{\"company\": null}",
            "{\"company\": []}",
            "{\"company\": \"\\u0000\"}",
            "[]",
            "{",
            "{} {\"company\": \"C\"}")) {
      assertThat(send("admin", "POST", "/api/flush", body).statusCode()).as(body).isEqualTo(400);
    }
    assertThat(send("admin", "POST", "/api/flush", " ".repeat((1 << 20) + 1)).statusCode())
        .isEqualTo(413);
    assertThat(json(send("admin", "POST", "/api/flush?company=", "")).get("sealed").asInt())
        .isZero();
    for (String path :
        List.of(
            "search?limit=1001",
            "search?after=x",
            "search?state=lost",
            "report?from=x&to=y",
            "deliveries")) {
      HttpResponse<String> answer = get("/api/" + path);
      assertThat(answer.statusCode()).as(path).isEqualTo(400);
      assertThat(answer.body()).startsWith("{\"error\":");
    }
    assertThat(get("/api/trace/E7-7").statusCode()).isEqualTo(404);
    assertThat(home.count(State.AGGREGATED)).isZero();
  }

  @Test
  void theDescriptionIsTrueOfEveryEndpointAndEveryStoreCommandHasOne() {
    JsonNode paths = json(get("/api/openapi.json")).get("paths");
    List<String> served = new ArrayList<>(List.of(EntriesServlet.PATH));
    new Api(home.service().store(), new CompletionRules(null, null, null), folder)
        .withUpkeep(null, null)
        .endpoints()
        .forEach(endpoint -> served.add("/api" + endpoint.path()));
    assertThat(paths.fieldNames()).toIterable().containsExactlyInAnyOrderElementsOf(served);

    for (Map.Entry<String, JsonNode> described : paths.properties()) {
      String path = described.getKey().replace("{id}", "B1");
      boolean reads = described.getValue().has("get");
      String method = reads ? "GET" : "POST";
      assertThat(send("nobody-logged-in", method, path, "").statusCode()).as(path).isEqualTo(401);
      assertThat(send("admin", reads ? "POST" : "GET", path, "").statusCode())
          .as(path)
          .isEqualTo(405);
      assertThat(send("auditor", method, path + "?unknown=1", "").statusCode())
          .as(path)
          .isEqualTo(reads ? 400 : 403);
      if (!path.equals(EntriesServlet.PATH)) {
        List<String> names =
            new ArrayList<>(described.getValue().at("/get/parameters").findValuesAsText("name"));
        described
            .getValue()
            .at("/post/requestBody/content/application~1json/schema/properties")
            .fieldNames()
            .forEachRemaining(names::add);
        assertThat(send("admin", method, path + "?unknown=1", "").body())
            .contains("there are " + names);
      }
    }

    var help = new StringWriter();
    Cli.execute(new PrintWriter(help), new PrintWriter(help), "--help");
    List<String> commands =
        Pattern.compile("(?m)^  ([a-z]+)  ")
            .matcher(help.toString())
            .results()
            .map(found -> found.group(1))
            .toList();
    assertThat(commands).contains("status", "withdraw");
    assertThat(commands)
        .filteredOn(
            command -> !paths.has("/api/" + command) && !paths.has("/api/" + command + "/{id}"))
        .isSubsetOf("run", "demo", "init", "check", "completion");
  }

  private static HttpResponse<String> get(String path) {
    return send("auditor", "GET", path, "");
  }

  private static HttpResponse<String> send(String user, String method, String path, String body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(home.service().url() + path))
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    if (!user.equals("nobody-logged-in")) {
      request.headers(Site.basic(new User(user, "secret", false)));
    }
    return assertDoesNotThrow(
        () -> CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString()));
  }

  private static JsonNode json(HttpResponse<String> response) {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
    return assertDoesNotThrow(() -> new ObjectMapper().readTree(response.body()));
  }
}
