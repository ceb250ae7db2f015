package invoiceaggregator.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.model.Faults;
import invoiceaggregator.model.Json;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Clock;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.io.entity.StringEntity;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** Gets OAuth2 tokens by the client credentials grant, and keeps one until it expires or fails. */
public final class AccessTokens {
  private static final int LONGEST_ANSWER = 64 << 10;
  private static final long RENEW_EARLY_MILLIS = 30_000;

  // Nothing else of an answer is quoted, since it may repeat the secret.
  private static final Set<String> STANDARD_ERRORS =
      Set.of(
          "invalid_request",
          "invalid_client",
          "invalid_grant",
          "unauthorized_client",
          "unsupported_grant_type",
          "invalid_scope");

  private record Reply(int status, Map<String, String> fields) {}

  private final URI url;
  private final String authorization;
  private final String form;
  private final Timeout timeout;
  private @Nullable String token;
  private long renewAt;

  public AccessTokens(
      URI url, String clientId, String clientSecret, @Nullable String scope, Duration timeout) {
    String login =
        URLEncoder.encode(clientId, UTF_8) + ":" + URLEncoder.encode(clientSecret, UTF_8);
    this.url = url;
    this.authorization = "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8));
    this.form =
        "grant_type=client_credentials"
            + (scope == null ? "" : "&scope=" + URLEncoder.encode(scope, UTF_8));
    this.timeout = Timeout.of(timeout);
  }

  /** Callers wait for one another, so that many deliveries make one token request. */
  synchronized String current(Clock clock) throws IOException {
    long now = clock.millis();
    if (token != null && now < renewAt) {
      return token;
    }
    Reply reply = request();
    String fresh = reply.fields.getOrDefault("access_token", "");
    if (reply.status != 200 || !fresh.matches("[!-~]+")) {
      String error = reply.fields.getOrDefault("error", "");
      throw new IOException(
          "The OAuth2 token URL gave no token: HTTP "
              + reply.status
              + (STANDARD_ERRORS.contains(error) ? ", " + error : ""));
    }
    String seconds = reply.fields.getOrDefault("expires_in", "");
    if (seconds.matches("\\d{1,12}")) {
      long life = Long.parseLong(seconds) * 1000;
      renewAt = now + life - Math.min(RENEW_EARLY_MILLIS, life / 10);
    } else {
      renewAt = Long.MAX_VALUE;
    }
    token = fresh;
    return fresh;
  }

  /** Drops the token, unless another caller has replaced it already. */
  synchronized void forget(String refused) {
    if (refused.equals(token)) {
      token = null;
    }
  }

  private Reply request() throws IOException {
    HttpPost post = new HttpPost(url);
    post.setHeader(HttpHeaders.AUTHORIZATION, authorization);
    post.setHeader(HttpHeaders.ACCEPT, "application/json");
    post.setEntity(new StringEntity(form, ContentType.APPLICATION_FORM_URLENCODED));
    ConnectionConfig patience =
        ConnectionConfig.custom().setConnectTimeout(timeout).setSocketTimeout(timeout).build();
    try (CloseableHttpClient client =
        HttpClients.custom()
            .setConnectionManager(
                PoolingHttpClientConnectionManagerBuilder.create()
                    .setDefaultConnectionConfig(patience)
                    .build())
            .disableAutomaticRetries()
            .disableRedirectHandling()
            .build()) {
      ClassicHttpResponse response = client.executeOpen(null, post, null);
      return new Reply(
          response.getCode(),
          response.getEntity() == null
              ? Map.of()
              : fields(response.getEntity().getContent().readNBytes(LONGEST_ANSWER)));
    } catch (IOException e) {
      throw new IOException("The OAuth2 token URL did not answer: " + Faults.describe(e));
    }
  }

  private static Map<String, String> fields(byte[] body) {
    try {
      return Json.fields(Json.object(body));
    } catch (IOException notJson) {
      return Map.of();
    }
  }
}
