package invoiceaggregator.console;

import invoiceaggregator.operations.Document;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Describes the endpoints as OpenAPI 3.0. */
final class OpenApi {
  private static final String JSON = "application/json";

  private OpenApi() {}

  static Document describe(List<Endpoint> endpoints) {
    Document paths = new Document();
    for (Endpoint endpoint : endpoints) {
      paths.with(
          ApiServlet.PATH + endpoint.path(),
          Map.of(endpoint.method().toLowerCase(Locale.ROOT), operation(endpoint)));
    }
    return new Document()
        .with("openapi", "3.0.3")
        .with(
            "info",
            new Document()
                .with("title", "invoice-aggregator")
                .with(
                    "version",
                    Objects.toString(
                        OpenApi.class.getPackage().getImplementationVersion(), "unpackaged"))
                .with(
                    "description",
                    "Money is decimal text. A POST also takes its parameters in the query. A page that is not the last has a `Link` header with rel=next."))
        .with("security", List.of(Map.of("login", List.of())))
        .with("paths", paths.with(EntriesServlet.PATH, Map.of("post", entries())))
        .with(
            "components",
            Map.of(
                "securitySchemes",
                new Document().with("login", scheme("basic")).with("token", scheme("bearer"))));
  }

  private static Document scheme(String name) {
    return new Document().with("type", "http").with("scheme", name);
  }

  /** It streams its body and has a token of its own, so it is not served from the table. */
  private static Document entries() {
    return new Document()
        .with("operationId", "entries")
        .with("summary", "Takes a batch of entries, in any input format.")
        .with("security", List.of(Map.of("login", List.of()), Map.of("token", List.of())))
        .with(
            "parameters",
            List.of(
                parameter(
                    Endpoint.Parameter.text(
                        "name", "The batch's name, which may choose a profile."),
                    "query"),
                parameter(
                    Endpoint.Parameter.text(
                        "Idempotency-Key", "A repeated key gets the first answer again."),
                    "header")))
        .with(
            "requestBody",
            Map.of(
                "content",
                Map.of(
                    "*/*",
                    Map.of(
                        "schema", new Document().with("type", "string").with("format", "binary")))))
        .with(
            "responses",
            new Document()
                .with("200", response("The batch's counts by state, after the commit."))
                .with("400", response("The request is wrong."))
                .with("401", response("The login or the token is missing or wrong."))
                .with("413", response("The body is over invoices.intake.max-size."))
                .with("415", response("The body is a form, or in an unknown encoding."))
                .with(
                    "422",
                    response("The batch is rejected, or its key was used with another body."))
                .with("503", response("Not now: send it again after Retry-After.")));
  }

  private static Document operation(Endpoint endpoint) {
    Document operation =
        new Document()
            .with("operationId", endpoint.prefix().replaceAll("\\W", ""))
            .with("summary", endpoint.summary());
    Document responses =
        new Document()
            .with("200", response(endpoint.answer()))
            .with("400", response("A parameter is wrong. `error` says which."))
            .with("401", response("The login is missing or wrong."))
            .with("404", response("What was named does not exist."));
    if (endpoint.method().equals("GET")) {
      operation.with(
          "parameters",
          endpoint.parameters().stream()
              .map(
                  parameter ->
                      parameter(parameter, endpoint.isInPath(parameter) ? "path" : "query"))
              .toList());
    } else {
      operation.with(
          "requestBody", Map.of("content", Map.of(JSON, Map.of("schema", body(endpoint)))));
      responses
          .with("403", response("The user is read-only, or the request came from another site."))
          .with("409", response("It cannot be done, and nothing was changed."));
    }
    return operation.with("responses", responses.with("503", response("The store is down.")));
  }

  private static Document parameter(Endpoint.Parameter parameter, String in) {
    return new Document()
        .with("name", parameter.name())
        .with("in", in)
        .with("required", parameter.required())
        .with("description", parameter.description())
        .with("schema", schema(parameter));
  }

  private static Document body(Endpoint endpoint) {
    Document properties = new Document();
    endpoint
        .parameters()
        .forEach(
            parameter ->
                properties.with(
                    parameter.name(),
                    schema(parameter).with("description", parameter.description())));
    List<String> required =
        endpoint.parameters().stream()
            .filter(Endpoint.Parameter::required)
            .map(Endpoint.Parameter::name)
            .toList();
    return new Document()
        .with("type", "object")
        .with("additionalProperties", false)
        .with("required", required.isEmpty() ? null : required)
        .with("properties", properties);
  }

  private static Document schema(Endpoint.Parameter parameter) {
    return new Document()
        .with("type", parameter.type().name().toLowerCase(Locale.ROOT))
        .with("items", parameter.type() == Endpoint.Type.ARRAY ? Map.of("type", "string") : null);
  }

  private static Map<String, String> response(String description) {
    return Map.of("description", description);
  }
}
