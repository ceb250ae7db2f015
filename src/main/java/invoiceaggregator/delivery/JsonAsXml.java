package invoiceaggregator.delivery;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import invoiceaggregator.model.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Pattern;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Processor;
import org.jspecify.annotations.Nullable;

/**
 * Turns a JSON body into XML for a stylesheet, in the form of XPath's {@code json-to-xml} without
 * its namespace. Names become {@code key} attributes, since a column's name may be any text.
 */
public final class JsonAsXml implements Processor {
  private static final Pattern NOT_IN_XML =
      Pattern.compile("[^\\t\\n\\r\\x20-\\x{D7FF}\\x{E000}-\\x{FFFD}\\x{10000}-\\x{10FFFF}]");

  @Override
  public void process(Exchange exchange)
      throws IOException, XMLStreamException, InvalidPayloadException {
    ByteArrayOutputStream xml = new ByteArrayOutputStream();
    try (InputStream body = exchange.getMessage().getMandatoryBody(InputStream.class);
        JsonParser in = Json.FACTORY.createParser(body)) {
      XMLStreamWriter out = XMLOutputFactory.newFactory().createXMLStreamWriter(xml, "UTF-8");
      for (JsonToken token = in.nextToken(); token != null; token = in.nextToken()) {
        String element = elementOf(token);
        if (element != null) {
          out.writeStartElement(element);
          if (in.currentName() != null) {
            out.writeAttribute("key", legal(in.currentName()));
          }
        }
        if (token.isScalarValue() && token != JsonToken.VALUE_NULL) {
          out.writeCharacters(legal(in.getText()));
        }
        if (token.isScalarValue() || token.isStructEnd()) {
          out.writeEndElement();
        }
      }
      out.close();
    }
    exchange.getMessage().setBody(xml.toByteArray());
  }

  private static @Nullable String elementOf(JsonToken token) {
    return switch (token) {
      case START_OBJECT -> "map";
      case START_ARRAY -> "array";
      case VALUE_STRING -> "string";
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> "number";
      case VALUE_TRUE, VALUE_FALSE -> "boolean";
      case VALUE_NULL -> "null";
      default -> null;
    };
  }

  private static String legal(String text) {
    return NOT_IN_XML.matcher(text).replaceAll("\uFFFD");
  }
}
