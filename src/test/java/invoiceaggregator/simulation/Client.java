package invoiceaggregator.simulation;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/** Posts to whichever node is alive, and tries again until it has an answer. */
final class Client {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  final String token = UUID.randomUUID().toString();
  private final Supplier<Optional<String>> node;

  Client(Supplier<Optional<String>> node) {
    this.node = node;
  }

  void post(String path, String key, String json) throws InterruptedException {
    for (long wait = 10; !isTaken(path, key, json); wait = Math.min(200, 2 * wait)) {
      Thread.sleep(wait);
    }
  }

  private boolean isTaken(String path, String key, String json) throws InterruptedException {
    Optional<String> url = node.get();
    if (url.isEmpty()) {
      return false;
    }
    HttpResponse<String> answer;
    try {
      answer =
          HTTP.send(
              HttpRequest.newBuilder(URI.create(url.get() + path))
                  .header("Authorization", "Bearer " + token)
                  .header("Content-Type", "application/json")
                  .header("Idempotency-Key", key)
                  .POST(HttpRequest.BodyPublishers.ofString(json))
                  .build(),
              HttpResponse.BodyHandlers.ofString());
    } catch (IOException cutOff) {
      return false;
    }
    int status = answer.statusCode();
    if (status != 200 && status != 409 && status < 500) {
      throw new AssertionError("POST " + path + " got " + status + ": " + answer.body());
    }
    return status == 200;
  }
}
