package invoiceaggregator.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import invoiceaggregator.model.PlainText;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.model.State;
import invoiceaggregator.operations.Search;
import invoiceaggregator.operations.Signature;
import invoiceaggregator.store.Cursor;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A request's parameters, from its path, query, form or JSON body, checked against its endpoint.
 */
final class ApiCall {
  private static final int LARGEST_BODY = 1 << 20;
  private static final ObjectMapper JSON =
      new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
  private static final int USUAL_PAGE = 100;

  private final HttpServletRequest request;
  private final Map<String, List<String>> values = new HashMap<>();

  ApiCall(Endpoint endpoint, HttpServletRequest request) throws IOException {
    this.request = request;
    request
        .getParameterMap()
        .forEach((name, given) -> Arrays.stream(given).forEach(value -> add(name, value)));
    if (endpoint.method().equals("POST")) {
      readBody();
    } else {
      // A search form sends its empty fields too. In a repair, an empty field is a mistake.
      values.values().removeIf(given -> given.stream().allMatch(String::isBlank));
    }
    List<String> known = endpoint.parameters().stream().map(Endpoint.Parameter::name).toList();
    // A misspelt filter must not widen a repair to everything.
    for (String name : values.keySet()) {
      if (!known.contains(name)) {
        throw new SettingException(
            "'" + PlainText.excerpt(name, 60) + "' is not a parameter here; there are " + known);
      }
    }
    for (Endpoint.Parameter parameter : endpoint.parameters()) {
      if (endpoint.isInPath(parameter)) {
        add(parameter.name(), request.getPathInfo().substring(endpoint.prefix().length()));
      }
      int given = list(parameter.name()).size();
      if ((given == 0 && parameter.required())
          || (given != 1
              && values.containsKey(parameter.name())
              && parameter.type() != Endpoint.Type.ARRAY)) {
        throw new SettingException(
            "Give '" + parameter.name() + "' once. " + parameter.description());
      }
    }
  }

  private void readBody() throws IOException {
    byte[] body = request.getInputStream().readNBytes(LARGEST_BODY + 1);
    if (body.length > LARGEST_BODY) {
      throw new Refusal(413, "The body is over 1 MB.");
    }
    JsonNode object;
    try {
      object = JSON.readTree(body);
    } catch (JacksonException e) {
      throw new SettingException("The body is not JSON: " + e.getOriginalMessage());
    }
    if (!object.isObject() && !object.isMissingNode()) {
      throw new SettingException("The body must be a JSON object");
    }
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      values.computeIfAbsent(field.getKey(), unused -> new ArrayList<>());
      for (JsonNode value :
          field.getValue().isArray() ? field.getValue() : List.of(field.getValue())) {
        if (!value.isValueNode() || value.isNull()) {
          throw new SettingException(
              "'"
                  + PlainText.excerpt(field.getKey(), 60)
                  + "' must be text, a number, true or false");
        }
        add(field.getKey(), value.asText());
      }
    }
  }

  private void add(String name, String value) {
    if (value.indexOf('\0') >= 0) {
      throw new SettingException("A parameter may not contain a NUL character");
    }
    values.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
  }

  List<String> list(String name) {
    return values.getOrDefault(name, List.of());
  }

  @Nullable String text(String name) {
    return list(name).isEmpty() ? null : list(name).get(0);
  }

  String needed(String name) {
    return list(name).get(0);
  }

  boolean flag(String name) {
    return choice(name, "false", "true").equals("true");
  }

  /** The first choice is the default. */
  String choice(String name, String... choices) {
    String value = Objects.toString(text(name), choices[0]);
    if (!List.of(choices).contains(value)) {
      throw new SettingException("'" + name + "' must be " + String.join(" or ", choices));
    }
    return value;
  }

  int number(String name, int usual, int most) {
    String value = Objects.toString(text(name), Integer.toString(usual));
    int number = value.matches("\\d{1,9}") ? Integer.parseInt(value) : 0;
    if (number < 1 || number > most) {
      throw new SettingException("'" + name + "' must be a number from 1 to " + most);
    }
    return number;
  }

  int limit() {
    return number("limit", USUAL_PAGE, Search.LARGEST_PAGE);
  }

  @Nullable Cursor after() {
    return Cursor.parse(text("after"));
  }

  @Nullable State state() {
    String state = text("state");
    return state == null ? null : State.of(state);
  }

  ConsoleSettings.User user() {
    return Objects.requireNonNull(Guard.user(request));
  }

  Signature signature() {
    return new Signature(user().name(), text("reason"));
  }

  /** The address of the page that follows this one. */
  String next(Cursor cursor) {
    StringJoiner query = new StringJoiner("&", request.getRequestURI() + "?", "");
    values.forEach(
        (name, given) -> {
          if (!name.equals("after")) {
            query.add(name + "=" + URLEncoder.encode(given.get(0), UTF_8));
          }
        });
    return query.add("after=" + cursor).toString();
  }
}
