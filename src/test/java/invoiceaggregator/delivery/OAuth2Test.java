package invoiceaggregator.delivery;

import static invoiceaggregator.testing.Home.await;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import invoiceaggregator.model.SettingException;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Receiver.Answer;
import invoiceaggregator.testing.Receiver.Request;
import invoiceaggregator.testing.Stored;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OAuth2Test {
  private static final String SECRET = "s3:cr&t +x";

  @TempDir Path folder;
  @AutoClose final Receiver receiver = Receiver.start();
  @AutoClose final Receiver login = Receiver.start();

  private Home withOAuth2() {
    return new Home(folder, Database.SQLITE)
        .set("delivery.http.url", receiver.url())
        .set("delivery.http.oauth2.token-url", login.url() + "/token")
        .set("delivery.http.oauth2.client-id", "our id")
        .set("delivery.http.oauth2.client-secret", SECRET)
        .set("delivery.http.oauth2.scope", "ledger.write other");
  }

  private static void deliver(Home home, int seed) {
    home.read(
            seed + ".csv",
            "companyId,invoiceId,amount\n"
                + IntStream.range(0, 10)
                    .mapToObj(n -> "C" + n + "," + seed + ",1\n")
                    .collect(Collectors.joining()))
        .flush();
  }

  @Test
  void oneTokenServesUntilItExpiresOrIsRefused() {
    var issued = new AtomicInteger();
    var oldestValid = new AtomicInteger(1);
    login.handle(
        request ->
            Answer.json(
                "{\"access_token\":\"t" + issued.incrementAndGet() + "\",\"expires_in\":3600}"));
    receiver.handle(
        sent ->
            Answer.status(
                Integer.parseInt(sent.header("Authorization").substring("Bearer t".length()))
                        >= oldestValid.get()
                    ? 204
                    : 401));
    try (Home home = withOAuth2().start()) {
      deliver(home, 1);
      deliver(home.advance(Duration.ofMinutes(30)), 2);
      assertThat(issued).hasValue(1);

      deliver(home.advance(Duration.ofMinutes(30)), 3);
      assertThat(issued).hasValue(2);
      assertThat(receiver.requests()).allMatch(Request::accepted);

      oldestValid.set(3);
      deliver(home, 4);
      assertThat(issued).hasValue(3);
      assertThat(Outbox.at(receiver).size()).isEqualTo(40);
      assertThat(Stored.answers(home)).doesNotContain("401");
    }
    Request request = login.requests().get(0);
    assertThat(request.text()).isEqualTo("grant_type=client_credentials&scope=ledger.write+other");
    assertThat(
            new String(
                Base64.getDecoder()
                    .decode(request.header("Authorization").substring("Basic ".length())),
                UTF_8))
        .isEqualTo("our+id:s3%3Acr%26t+%2Bx");
  }

  @Test
  void failuresAreRetriedAndQuoteNoSecret() {
    login.answer(
        Answer.status(401)
            .withBody("{\"error\":\"invalid_client\",\"error_description\":\"" + SECRET + "\"}"));
    receiver.answer(Answer.status(401).withBody("Invalid token: t0ken"));
    try (Home home =
        withOAuth2().start().read("a.csv", "companyId,invoiceId,amount\nC1,A,1.00\n")) {
      home.command("flush");
      await().until(() -> Stored.answers(home).contains("HTTP 401, invalid_client"));
      assertThat(receiver.requests()).isEmpty();

      login.answer(Answer.json("{\"access_token\":\"t0ken\"}"));
      await().until(() -> Stored.answers(home).contains("Invalid token"));
      receiver.answer(Answer.status(204));
      home.advance(Duration.ofMinutes(1)).flush();

      assertThat(Outbox.at(receiver).size()).isEqualTo(1);
      assertThat(Stored.answers(home)).doesNotContain(SECRET, "t0ken");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"token-url", "client-id", "client-secret"})
  void halfAnOAuth2SetUpIsRefused(String key) {
    try (Home home = withOAuth2().set("delivery.http.oauth2." + key, "")) {
      assertThatThrownBy(home::start)
          .isInstanceOf(SettingException.class)
          .hasMessageContaining("oauth2." + key);
    }
  }
}
