package invoiceaggregator.model;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON on Jackson's streaming API, which starts several times faster than its mapper. */
public final class Json {
  public static final JsonFactory FACTORY =
      new JsonFactoryBuilder()
          .rootValueSeparator((SerializableString) null)
          .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
          .build();

  /** A value that writes itself. */
  public interface Writable {
    void write(JsonGenerator out) throws IOException;
  }

  private Json() {}

  /** Renders maps, iterables, numbers, booleans and {@link Writable}s; the rest become text. */
  public static String compact(@Nullable Object value) {
    return render(out -> write(out, value));
  }

  public static String pretty(@Nullable Object value) {
    return render(out -> write(out.useDefaultPrettyPrinter(), value));
  }

  private static String render(Writable value) {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      value.write(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }

  /** Writes as {@link #compact} does. A map's null values are left out. */
  public static void write(JsonGenerator out, @Nullable Object value) throws IOException {
    if (value == null) {
      out.writeNull();
    } else if (value instanceof Writable writable) {
      writable.write(out);
    } else if (value instanceof Map<?, ?> map) {
      out.writeStartObject();
      for (Map.Entry<?, ?> field : map.entrySet()) {
        if (field.getValue() != null) {
          out.writeFieldName(String.valueOf(field.getKey()));
          write(out, field.getValue());
        }
      }
      out.writeEndObject();
    } else if (value instanceof Iterable<?> items) {
      out.writeStartArray();
      for (Object item : items) {
        write(out, item);
      }
      out.writeEndArray();
    } else if (value instanceof Boolean truth) {
      out.writeBoolean(truth);
    } else if (value instanceof BigDecimal decimal) {
      out.writeNumber(decimal.toPlainString());
    } else if (value instanceof Number) {
      out.writeNumber(value.toString());
    } else {
      out.writeString(value.toString());
    }
  }

  /** Appends a string. For the many short ones, a generator each would cost too much. */
  public static StringBuilder quote(String text, StringBuilder json) {
    JsonStringEncoder.getInstance().quoteAsString(text, json.append('"'));
    return json.append('"');
  }

  /** Text that is JSON already. */
  public static Writable raw(String json) {
    return out -> out.writeRawValue(json);
  }

  /**
   * One JSON object on one line, with its numbers as they were written.
   *
   * @throws IOException if the bytes are anything else
   */
  public static String object(byte[] json) throws IOException {
    try (JsonParser in = FACTORY.createParser(json)) {
      if (in.nextToken() != JsonToken.START_OBJECT) {
        throw new JsonParseException(in, "not a JSON object");
      }
      String object = copy(in);
      if (in.nextToken() != null) {
        throw new JsonParseException(in, "text after the JSON object");
      }
      return object;
    }
  }

  /** The object that the parser stands at the start of. */
  public static String copy(JsonParser in) throws IOException {
    StringWriter text = new StringWriter();
    try (JsonGenerator out = FACTORY.createGenerator(text)) {
      int depth = 0;
      do {
        JsonToken token = in.currentToken();
        if (token.isNumeric()) {
          out.writeNumber(in.getText());
        } else {
          out.copyCurrentEvent(in);
        }
        depth += token.isStructStart() ? 1 : token.isStructEnd() ? -1 : 0;
      } while (depth > 0 && in.nextToken() != null);
    }
    return text.toString();
  }

  /** An object's plain values as text, by dotted path. Nulls and arrays are left out. */
  public static Map<String, String> fields(String object) {
    try (JsonParser in = FACTORY.createParser(object)) {
      in.nextToken();
      return fields(in);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As {@link #fields(String)}, for the object that the parser stands at the start of. */
  public static Map<String, String> fields(JsonParser in) throws IOException {
    Map<String, String> fields = new LinkedHashMap<>();
    while (in.nextToken() == JsonToken.FIELD_NAME) {
      String name = in.currentName();
      JsonToken value = in.nextToken();
      if (value == JsonToken.START_OBJECT) {
        fields(in).forEach((inner, text) -> fields.put(name + "." + inner, text));
      } else if (value == JsonToken.START_ARRAY) {
        in.skipChildren();
      } else if (value != JsonToken.VALUE_NULL) {
        fields.put(name, in.getText());
      }
    }
    return fields;
  }
}
