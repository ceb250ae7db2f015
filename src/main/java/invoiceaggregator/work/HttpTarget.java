package invoiceaggregator.work;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.camel.component.http.HttpClientConfigurer;
import org.apache.camel.component.http.HttpEndpoint;
import org.apache.hc.client5.http.classic.ExecChain;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.io.entity.HttpEntityWrapper;
import org.apache.hc.core5.http.io.support.ClassicRequestBuilder;
import org.jspecify.annotations.Nullable;

/**
 * A web service from the settings, which routes call by a stand-in name. Its address, headers and
 * token belong to that one endpoint and never enter a message, so neither the console nor a route's
 * other calls get them.
 */
public final class HttpTarget {
  private static final int LONGEST_ANSWER = 1 << 20;
  private static final Pattern CREDENTIAL =
      Pattern.compile("auth|token|secret|passw|key|cookie", Pattern.CASE_INSENSITIVE);

  private final URI url;
  private final Map<String, String> headers;
  private final @Nullable AccessTokens tokens;

  public HttpTarget(URI url, Map<String, String> headers, @Nullable AccessTokens tokens) {
    this.url = url;
    this.headers = headers;
    this.tokens = tokens;
  }

  /** Points the endpoint here. A path or a query of its own is added to ours. */
  public void configure(HttpEndpoint endpoint, Clock clock) {
    URI own = endpoint.getHttpUri();
    String path =
        own.getRawPath().isEmpty()
            ? url.getRawPath()
            : url.getRawPath().replaceFirst("/$", "") + own.getRawPath();
    String query =
        url.getRawQuery() == null || own.getRawQuery() == null
            ? Objects.toString(url.getRawQuery(), own.getRawQuery())
            : url.getRawQuery() + "&" + own.getRawQuery();
    endpoint.setHttpUri(
        URI.create(
            url.getScheme()
                + "://"
                + url.getRawAuthority()
                + path
                + (query == null ? "" : "?" + query)));
    HttpClientConfigurer routes = endpoint.getHttpClientConfigurer();
    endpoint.setHttpClientConfigurer(
        client -> {
          if (routes != null) {
            routes.configureHttpClient(client);
          }
          client.addExecInterceptorFirst(
              "target", (request, scope, chain) -> call(request, scope, chain, clock));
        });
  }

  private ClassicHttpResponse call(
      ClassicHttpRequest request, ExecChain.Scope scope, ExecChain chain, Clock clock)
      throws IOException, HttpException {
    ClassicHttpResponse response = send(request, scope, chain, clock);
    HttpEntity body = request.getEntity();
    return tokens != null && response.getCode() == 401 && (body == null || body.isRepeatable())
        ? send(request, scope, chain, clock)
        : response;
  }

  private ClassicHttpResponse send(
      ClassicHttpRequest original, ExecChain.Scope scope, ExecChain chain, Clock clock)
      throws IOException, HttpException {
    ClassicHttpRequest request = ClassicRequestBuilder.copy(original).build();
    headers.forEach(request::setHeader);
    if (tokens == null) {
      return read(chain.proceed(request, scope), scope, null);
    }
    String token = tokens.current(clock);
    request.setHeader(HttpHeaders.AUTHORIZATION, "Bearer " + token);
    // A receiver that refuses a token may hang up on a long request before we see its 401.
    boolean refused = true;
    try {
      ClassicHttpResponse response = read(chain.proceed(request, scope), scope, token);
      refused = response.getCode() == 401;
      return response;
    } finally {
      if (refused) {
        tokens.forget(token);
      }
    }
  }

  /** An error may quote the request, and it is logged and shown to every user of the console. */
  private byte[] withoutSecrets(byte[] answer, @Nullable String token) {
    List<String> secrets = new ArrayList<>();
    secrets.add(Objects.toString(token, ""));
    secrets.add(Objects.toString(url.getRawQuery(), ""));
    headers.forEach(
        (name, value) -> {
          if (CREDENTIAL.matcher(name).find()) {
            // The last word, since a scheme such as Bearer may come first.
            secrets.add(value.substring(value.lastIndexOf(' ') + 1));
          }
        });
    String text = new String(answer, ISO_8859_1);
    for (String secret : secrets) {
      text = secret.isEmpty() ? text : text.replace(secret, "(hidden)");
    }
    return text.getBytes(ISO_8859_1);
  }

  /** Cuts an endless answer short. */
  private ClassicHttpResponse read(
      ClassicHttpResponse response, ExecChain.Scope scope, @Nullable String token)
      throws IOException {
    HttpEntity entity = response.getEntity();
    if (entity == null) {
      return response;
    }
    byte[] start = entity.getContent().readNBytes(LONGEST_ANSWER);
    if (start.length == LONGEST_ANSWER) {
      scope.execRuntime.discardEndpoint();
    } else {
      entity.close();
    }
    byte[] body = response.getCode() < 300 ? start : withoutSecrets(start, token);
    response.setEntity(
        new HttpEntityWrapper(entity) {
          @Override
          public InputStream getContent() {
            return new ByteArrayInputStream(body);
          }

          @Override
          public long getContentLength() {
            return body.length;
          }
        });
    return response;
  }
}
