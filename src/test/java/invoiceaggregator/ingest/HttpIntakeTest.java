package invoiceaggregator.ingest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import invoiceaggregator.model.Batch;
import invoiceaggregator.model.State;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Sql;
import invoiceaggregator.testing.UserDb;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpIntakeTest {
  private static final String TOKEN = "a-token-for-senders";
  private static final String CSV = "companyId,invoiceId,amount\nC1,A-1,12.30\nC1,A-2,1.00\n";
  private static final String KEY = "Idempotency-Key";
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @TempDir Path folder;
  private Home home;

  @BeforeEach
  void makeHome() {
    home = new Home(folder, Database.SQLITE).set("intake.token", TOKEN);
  }

  @AfterEach
  void stop() {
    home.close();
  }

  private static CompletableFuture<HttpResponse<String>> send(
      Home node, String query, BodyPublisher body, String... headers) {
    var request =
        HttpRequest.newBuilder(URI.create(node.service().url() + "/api/entries" + query))
            .header("Authorization", "Bearer " + TOKEN)
            .header("Content-Type", "text/csv")
            .POST(body);
    for (int i = 0; i < headers.length; i += 2) {
      request.setHeader(headers[i], headers[i + 1]);
    }
    return CLIENT.sendAsync(request.build(), BodyHandlers.ofString());
  }

  private HttpResponse<String> post(String body, String... headers) {
    return post(body.getBytes(UTF_8), headers);
  }

  private HttpResponse<String> post(byte[] body, String... headers) {
    return send(home, "", BodyPublishers.ofByteArray(body), headers).join();
  }

  private static JsonNode json(HttpResponse<String> response, int status) throws IOException {
    assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
    return new ObjectMapper().readTree(response.body());
  }

  private void assertNothingIsLeftInTaken() {
    Home.await().untilAsserted(() -> assertThat(home.inbox().resolve(".taken")).isEmptyDirectory());
  }

  @Test
  void answersWithCountsMoneyAndProblemsAndArchivesTheBody() throws IOException {
    home.start();

    JsonNode answer = json(post(CSV + "C2,A-3,many\n"), 200);

    assertThat(answer.get("batchId").asText()).isEqualTo("B1");
    assertThat(answer.get("entries").toString())
        .isEqualTo(
            """
            {"received":3,"duplicate":0,"rejected":1,"held":0,"skipped":0,"waiting":0,"open":2,"aggregated":0}""");
    assertThat(answer.at("/money/open/XXX").asText()).isEqualTo("13.30");
    assertThat(answer.at("/problems/0/line").asInt()).isEqualTo(4);
    assertThat(answer.at("/problems/0/reason").asText()).contains("many", "not a number");
    assertThat(home.count(State.OPEN)).isEqualTo(2);
    assertNothingIsLeftInTaken();
    assertThat(folder.resolve("archive/request.csv")).content().startsWith(CSV);
    assertThat(json(post(CSV), 200).at("/entries/duplicate").asInt()).isEqualTo(2);
    assertThat(post(CSV, "Authorization", "Bearer another").statusCode()).isEqualTo(401);
  }

  @Test
  void aRepeatedKeyGetsTheFirstAnswerWhateverHasHappenedSince() throws IOException {
    home.start();
    String first = post(CSV, KEY, "\"k1\"").body();
    String rejected = post("nothing,useful\n1,2\n", KEY, "k2").body();
    home.flush();
    home.restart().command("pause");

    assertThat(post(CSV, KEY, "k1").body()).isEqualTo(first).contains("\"open\":2");
    assertThat(json(post(CSV + "C1,A-3,1\n", KEY, "k1"), 422).get("error").asText())
        .contains("another body");
    HttpResponse<String> again = post("nothing,useful\n1,2\n", KEY, "k2");
    assertThat(json(again, 400).get("error").asText()).contains("no column was found");
    assertThat(again.body()).isEqualTo(rejected);
    assertThat(home.status().tally().received()).isEqualTo(2);
    assertNothingIsLeftInTaken();
  }

  @ParameterizedTest(name = "shared folders: {0}")
  @ValueSource(booleans = {false, true})
  void concurrentRepeatsOnTwoNodesAreOneBatch(boolean shared) {
    home = new Home(folder.resolve("a"), Database.POSTGRES).set("intake.token", TOKEN);
    try (Home other = new Home(folder.resolve("b"), Database.SQLITE)) {
      other
          .set("database.url", home.settings().required("database.url"))
          .set("intake.token", TOKEN);
      if (shared) {
        other
            .set("inbox.directory", home.inbox())
            .set("archive.directory", home.folder.resolve("archive"));
      }
      List<Home> nodes = List.of(home.start(), other.start());
      for (int round = 0; round < 5; round++) {
        String key = "k" + round;
        var answers =
            IntStream.range(0, 16)
                .mapToObj(
                    n -> {
                      // Half of them race for the key with another body.
                      String body = CSV.replace("A-", key + "-") + "\n".repeat(n / 2 % 2);
                      return send(nodes.get(n % 2), "", BodyPublishers.ofString(body), KEY, key);
                    })
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();

        assertThat(answers).filteredOn(answer -> answer.statusCode() == 422).hasSize(8);
        var taken = answers.stream().filter(answer -> answer.statusCode() == 200).toList();
        assertThat(taken).hasSize(8);
        assertThat(taken.stream().map(HttpResponse::body).distinct())
            .singleElement()
            .asString()
            .contains("\"open\":2");
      }
      assertThat(home.status().tally().counts())
          .containsAllEntriesOf(Map.of("received", 10L, "open", 10L));
      assertNothingIsLeftInTaken();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"keep-alive", "close"})
  void aSenderThatReadsOnlyAfterItsWholeBodyIsToldThatItIsTooLarge(String connection)
      throws IOException {
    URI url = URI.create(home.set("intake.max-size", "1KB").start().service().url());
    byte[] body = new byte[24 << 20];
    try (Socket sender = new Socket(url.getHost(), url.getPort())) {
      String head =
          "POST /api/entries HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\nConnection: %s\r\nContent-Length: %d\r\n\r\n";
      sender
          .getOutputStream()
          .write(head.formatted(TOKEN, connection, body.length).getBytes(UTF_8));
      sender.getOutputStream().write(body);

      assertThat(new String(sender.getInputStream().readNBytes(12), UTF_8)).endsWith("413");
    }
  }

  @Test
  void refusesWhatItCannotTakeAndKeepsNothingOfIt() throws IOException {
    home.set("intake.max-size", "1KB").start();
    byte[] full = (CSV + "\n".repeat(1024 - CSV.length())).getBytes(UTF_8);
    byte[] large = (CSV + "\n".repeat(1025 - CSV.length())).getBytes(UTF_8);
    var chunked = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(large));

    assertThat(json(post(large), 413).get("error").asText()).contains("intake.max-size");
    assertThat(send(home, "", chunked).join().statusCode()).isEqualTo(413);
    assertThat(post(new byte[2 << 20]).statusCode()).isEqualTo(413);
    assertThat(post(CSV, "Content-Type", "text/csv; charset=runes").statusCode()).isEqualTo(415);
    assertThat(post(CSV, "Content-Type", "multipart/form-data").statusCode()).isEqualTo(415);
    assertThat(post(CSV, KEY, "k".repeat(256)).statusCode()).isEqualTo(400);
    assertThat(send(home, "?name=../x", BodyPublishers.ofString(CSV)).join().statusCode())
        .isEqualTo(400);
    URI url = URI.create(home.service().url());
    try (Socket sender = new Socket(url.getHost(), url.getPort())) {
      String head =
          "POST /api/entries HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer %s\r\nContent-Length: 900\r\n\r\n";
      sender.getOutputStream().write((head.formatted(TOKEN) + CSV).getBytes(UTF_8));
      sender.shutdownOutput();
      assertThat(new String(sender.getInputStream().readAllBytes(), UTF_8))
          .startsWith("HTTP/1.1 400");
    }
    assertNothingIsLeftInTaken();
    assertThat(home.status().tally().received()).isZero();

    assertThat(post(full).statusCode()).isEqualTo(200);
    home.command("pause");
    HttpResponse<String> paused = post(CSV, KEY, "k");
    assertThat(json(paused, 503).get("error").asText()).contains("paused");
    assertThat(paused.headers().firstValue("Retry-After")).isPresent();
  }

  @Test
  void readsTheBodyByItsCharsetEncodingAndProfile() throws IOException {
    home.set("profiles.uk.match", "uk-*").set("profiles.uk.input.currency", "GBP").start();
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (var gzip = new GZIPOutputStream(packed)) {
      gzip.write(CSV.getBytes(UTF_8));
    }
    Map<String, String> bodies =
        Map.of(
            "text/csv", "companyId,amount\nCaf\u00a4,1\n",
            "application/json", "[{\"companyId\": \"Caf\u00a4\", \"amount\": 2}]",
            "application/xml",
                "<all><row><companyId>Caf\u00a4</companyId><amount>4</amount></row></all>");

    for (var body : bodies.entrySet()) {
      String type = body.getKey() + "; charset=\"ISO-8859-15\"";
      json(post(body.getValue().getBytes(ISO_8859_1), "Content-Type", type), 200);
    }
    var body = BodyPublishers.ofByteArray(packed.toByteArray());
    json(send(home, "?name=uk-1.csv.gz", body, "Content-Encoding", "gzip").join(), 200);

    assertThat(home.flush().documents())
        .map(aggregate -> aggregate.get("companyId").asText() + aggregate.get("totals"))
        .containsExactlyInAnyOrder("Caf\u20ac{\"XXX\":\"7.00\"}", "C1{\"GBP\":\"13.30\"}");
  }

  @Test
  void entryIdCanUseARequestHeaderAndNoOtherIsKept() throws IOException {
    home.set("entry.id", "${header.X-Message-Id}${header.Authorization}").start();
    String fee = "companyId,amount\nC1,5.00\n";

    assertThat(post(fee, "x-message-id", "m1", "X-Other", "unwanted").body())
        .contains("\"open\":1");
    assertThat(post(fee, "X-Message-Id", "m2").body()).contains("\"open\":1");
    assertThat(post(fee + "\n", "X-Message-Id", "m1").body()).contains("\"duplicate\":1");

    UserDb store = Sql.of(home);
    assertThat(store.rows("SELECT reading FROM request UNION SELECT reading FROM batch").toString())
        .contains("m1")
        .doesNotContain(TOKEN, "unwanted");
  }

  @Test
  void aKeyIsForgottenWithItsBatch() {
    home.start();
    post(CSV, KEY, "k1");
    post(CSV.replace("A-", "B-"), KEY, "k2");
    home.flush();
    assertThat(post(CSV + "\n", KEY, "k1").statusCode()).isEqualTo(422);

    home.set("retention.ids", "1ms");

    Home.await()
        .untilAsserted(
            () -> {
              home.command("purge");
              assertThat(post(CSV + "\n", KEY, "k1").body()).contains("B3", "\"open\":2");
            });
  }

  @Test
  void afterTheStoreFailsTheInboxRouteReadsTheBodyWithItsHeaders() throws IOException {
    // The first commit of a request claims its key, and the second would make its batch.
    AtomicInteger commits = new AtomicInteger();
    home.commits(
        commit -> {
          boolean failing = commits.get() > 0;
          boolean request = Thread.currentThread().getName().startsWith("http");
          if ((request && commits.incrementAndGet() > 1) || (!request && failing)) {
            throw new SQLException("The store is down");
          }
          commit.run();
        });
    home.set("entry.id", "${header.X-Message-Id}").start();
    String fee = "companyId,amount\nC1,5.00\n";
    HttpResponse<String> failed = post(fee, KEY, "k", "X-Message-Id", "m1");
    assertThat(json(failed, 503).get("error").asText()).contains("store is down");
    assertThat(failed.headers().firstValue("Retry-After")).isPresent();
    home.close();
    Path abandoned = Files.writeString(home.inbox().resolve(".taken/.half.request"), CSV);
    assertThat(abandoned.toFile().setLastModified(1)).isTrue();

    home.commits(commit -> commit.run()).start().awaitCount(State.OPEN, 1);

    Batch batch = home.service().store().read(tx -> tx.batches().byId(1)).orElseThrow();
    assertThat(batch.kind()).isEqualTo(Batch.Kind.HTTP);
    assertThat(post(fee, KEY, "k", "X-Message-Id", "m1").body()).contains("B1", "\"open\":1");
    assertThat(post(fee + "\n", "X-Message-Id", "m1").body()).contains("\"duplicate\":1");
    assertNothingIsLeftInTaken();
  }
}
