package invoiceaggregator.delivery;

import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;

import com.fasterxml.jackson.core.JsonGenerator;
import invoiceaggregator.model.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.camel.Exchange;
import org.apache.camel.InvalidPayloadException;
import org.apache.camel.Processor;

/** The reverse of {@link JsonAsXml}, so that a stylesheet makes JSON without escaping anything. */
public final class XmlAsJson implements Processor {
  @Override
  public void process(Exchange exchange)
      throws IOException, XMLStreamException, InvalidPayloadException {
    XMLInputFactory parsers = XMLInputFactory.newFactory();
    parsers.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    ByteArrayOutputStream json = new ByteArrayOutputStream();
    try (InputStream body = exchange.getMessage().getMandatoryBody(InputStream.class);
        JsonGenerator out = Json.FACTORY.createGenerator(json)) {
      XMLStreamReader in = parsers.createXMLStreamReader(body);
      in.nextTag();
      write(in, out);
    }
    exchange.getMessage().setBody(json.toByteArray());
  }

  private static void write(XMLStreamReader in, JsonGenerator out)
      throws IOException, XMLStreamException {
    switch (in.getLocalName()) {
      case "map" -> {
        out.writeStartObject();
        while (in.nextTag() != END_ELEMENT) {
          String key = in.getAttributeValue(null, "key");
          if (key == null) {
            throw new IOException("asJson: <" + in.getLocalName() + "> in a map needs a key");
          }
          out.writeFieldName(key);
          write(in, out);
        }
        out.writeEndObject();
      }
      case "array" -> {
        out.writeStartArray();
        while (in.nextTag() != END_ELEMENT) {
          write(in, out);
        }
        out.writeEndArray();
      }
      case "string" -> out.writeString(in.getElementText());
      case "number" -> Json.write(out, new BigDecimal(in.getElementText().strip()));
      case "boolean" -> out.writeBoolean(Boolean.parseBoolean(in.getElementText().strip()));
      case "null" -> {
        in.nextTag();
        out.writeNull();
      }
      default ->
          throw new IOException(
              "asJson: <"
                  + in.getLocalName()
                  + "> is not map, array, string, number, boolean or null");
    }
  }
}
