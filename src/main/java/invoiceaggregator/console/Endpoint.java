package invoiceaggregator.console;

import java.io.IOException;
import java.io.Writer;
import java.util.List;

/**
 * One operation of the REST API.
 *
 * @param path below /api; it may end in a parameter, as {@code /trace/{id}} does
 * @param answer what a success holds, for the description
 */
record Endpoint(
    String method,
    String path,
    String summary,
    String answer,
    List<Parameter> parameters,
    Handler handler) {
  enum Type {
    STRING,
    BOOLEAN,
    INTEGER,
    ARRAY
  }

  record Parameter(String name, Type type, boolean required, String description) {
    static Parameter text(String name, String description) {
      return new Parameter(name, Type.STRING, false, description);
    }

    static Parameter needed(String name, String description) {
      return new Parameter(name, Type.STRING, true, description);
    }

    static Parameter flag(String name, String description) {
      return new Parameter(name, Type.BOOLEAN, false, description);
    }
  }

  /** Returns a {@link Csv}, a {@link Page}, or anything else that {@link Json} can write. */
  interface Handler {
    Object answer(ApiCall call) throws IOException;
  }

  /** An answer that is streamed as a CSV file. */
  interface Csv {
    void write(Writer out) throws IOException;
  }

  /** The path up to its parameter, if it has one. */
  String prefix() {
    return path.contains("{") ? path.substring(0, path.indexOf('{')) : path;
  }

  boolean isInPath(Parameter parameter) {
    return path.endsWith("{" + parameter.name + "}");
  }

  boolean matches(String requested) {
    return path.contains("{") ? requested.startsWith(prefix()) : requested.equals(path);
  }
}
