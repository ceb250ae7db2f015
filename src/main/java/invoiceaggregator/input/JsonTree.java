package invoiceaggregator.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;

/** JSON and JSON Lines. The elements of an array are nodes under the array's name. */
final class JsonTree implements Tree {
  private static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(Limits.NESTING)
                  .maxStringLength(Limits.ROW_CHARACTERS)
                  .maxNameLength(Limits.NAME_CHARACTERS)
                  .build())
          .build();

  private final Place place;
  private final JsonParser parser;
  private boolean emptyList;
  private int roots;

  JsonTree(Content content, Pass pass) throws IOException {
    place = content.place();
    InputStream in = content.open(pass);
    try {
      parser = FACTORY.createParser(in);
    } catch (CharConversionException e) {
      in.close();
      throw place.damaged(0, "JSON", e.getMessage());
    }
  }

  @Override
  public boolean step(Visitor visitor) throws IOException {
    JsonToken previous = parser.currentToken();
    JsonToken token;
    try {
      token = parser.nextValue();
    } catch (JsonProcessingException | CharConversionException e) {
      throw malformed(e);
    }
    if (token == null) {
      return false;
    }
    JsonStreamContext context = parser.getParsingContext();
    switch (token) {
      case START_ARRAY -> {}
      case END_ARRAY -> emptyList |= previous == JsonToken.START_ARRAY;
      case START_OBJECT -> open(visitor, context.getParent());
      case END_OBJECT -> visitor.close();
      default -> {
        open(visitor, context);
        if (token != JsonToken.VALUE_NULL) {
          visitor.value(token.isNumeric());
        }
        visitor.close();
      }
    }
    return true;
  }

  private void open(Visitor visitor, JsonStreamContext holder) throws IOException {
    roots += holder.inRoot() ? 1 : 0;
    JsonStreamContext named = holder;
    while (named.inArray()) {
      named = named.getParent();
    }
    visitor.open(named.inRoot() ? "" : named.getCurrentName(), holder.inArray());
  }

  @Override
  public String text() throws IOException {
    try {
      return parser.getText();
    } catch (JsonProcessingException | CharConversionException e) {
      throw malformed(e);
    }
  }

  private BadBatchException malformed(IOException e) {
    int line = parser.currentLocation().getLineNr();
    String message =
        String.valueOf(
            e instanceof JsonProcessingException json ? json.getOriginalMessage() : e.getMessage());
    if (e instanceof StreamConstraintsException) {
      return place.bad(line, "past a limit: " + message.replaceFirst(", from `.*`", "") + ".");
    }
    if (message.contains("UTF-8")) {
      return place.bad(line, "JSON must be in UTF-8, and this is not. Save it as UTF-8.");
    }
    return place.damaged(
        line,
        "JSON",
        message.replaceFirst(
            "(?s) \\((start marker|for \\w+ starting|not recognized).*|: enable `.*", ""));
  }

  @Override
  public int line() {
    return parser.currentTokenLocation().getLineNr();
  }

  @Override
  public String format() {
    return roots > 1 ? "jsonl" : "json";
  }

  @Override
  public boolean hadEmptyList() {
    return emptyList;
  }

  @Override
  public void close() throws IOException {
    parser.close();
  }
}
