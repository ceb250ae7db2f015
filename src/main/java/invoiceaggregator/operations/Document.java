package invoiceaggregator.operations;

import com.fasterxml.jackson.core.JsonGenerator;
import invoiceaggregator.model.Json;
import invoiceaggregator.model.Times;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A JSON object that keeps its fields in order, and leaves out those that are null. */
public final class Document implements Json.Writable {
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();

  public Document with(String name, @Nullable Object value) {
    fields.put(name, value);
    return this;
  }

  /** Adds a time, unless it is zero. */
  Document at(String name, long millis) {
    return with(name, millis == 0 ? null : Times.text(millis));
  }

  /** A field as text, or empty. */
  public String text(String name) {
    return Objects.toString(fields.get(name), "");
  }

  @Override
  public void write(JsonGenerator out) throws IOException {
    Json.write(out, fields);
  }
}
