package invoiceaggregator.service;

import static invoiceaggregator.testing.Home.await;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Outbox;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Receiver.Request;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Plays a worker, and looks up what became of the entries that it was given. */
final class Worker {
  static final String HEADER = "companyId,invoiceId,amount,currency\n";

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private Worker() {}

  static HttpResponse<String> post(String url, String body) {
    var request = HttpRequest.newBuilder(URI.create(url)).POST(BodyPublishers.ofString(body));
    return HTTP.sendAsync(request.build(), BodyHandlers.ofString()).join();
  }

  static String invoice(Request call) {
    return call.json().path("invoiceId").asText();
  }

  static String callbackUrl(Request call) {
    return call.json().path("callbackUrl").asText();
  }

  static List<Request> calls(Receiver service, String invoice) {
    return service.requests().stream().filter(call -> invoice(call).equals(invoice)).toList();
  }

  /** Waits for the first call about an invoice. */
  static Request call(Receiver service, String invoice) {
    return await().until(() -> calls(service, invoice), calls -> !calls.isEmpty()).get(0);
  }

  static String entryId(Request call) {
    return call.json().path("entryId").asText();
  }

  static EntryRecord entry(Home home, Request call) {
    long id = Ids.parseEntry(entryId(call)).orElseThrow();
    return home.service().store().read(tx -> tx.entries().byId(id)).orElseThrow();
  }

  /** Waits until this many calls are recorded in a state, such as callback or blocked. */
  static void awaitCalls(Home home, String state, long count) {
    await()
        .until(
            () -> home.service().store().read(tx -> tx.calls().queue().count(state)),
            n -> n == count);
  }

  /** Each delivered entry's result as JSON, by invoice; empty for none. */
  static Map<String, String> results(Outbox outbox) {
    return outbox.documents().stream()
        .flatMap(aggregate -> aggregate.get("entries").valueStream())
        .collect(
            Collectors.toMap(
                entry -> entry.get("invoiceId").asText(),
                entry -> entry.path("result").toString()));
  }
}
