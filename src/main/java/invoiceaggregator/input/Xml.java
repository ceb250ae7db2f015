package invoiceaggregator.input;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.exc.WstxLazyException;
import com.ctc.wstx.stax.WstxInputFactory;
import java.io.CharConversionException;
import java.io.Closeable;
import java.io.IOException;
import java.io.UnsupportedEncodingException;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import javax.xml.namespace.QName;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Steps through an XML document within the limits. No DTD or external entity is resolved. */
final class Xml implements Closeable {
  private static final XMLInputFactory FACTORY = new WstxInputFactory();

  static {
    FACTORY.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    FACTORY.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    // Long text, such as an attached PDF, then comes in pieces.
    FACTORY.setProperty(XMLInputFactory.IS_COALESCING, false);
    FACTORY.setProperty(WstxInputProperties.P_MIN_TEXT_SEGMENT, 4000);
  }

  private final Place place;
  private final WatchedStream in;
  private final XMLStreamReader reader;
  private final Set<String> names = new HashSet<>();
  private final StringBuilder text = new StringBuilder();
  private long bytesAtLastEvent;
  private int depth;
  private boolean start;
  private boolean leaf;
  private boolean hasAttachments;

  Xml(Content content, Pass pass) throws IOException {
    place = content.place();
    in =
        new WatchedStream(content.open(pass)) {
          @Override
          int fill(byte[] buffer, int offset, int length) throws IOException {
            if (count() - bytesAtLastEvent > Limits.MARKUP_BYTES) {
              throw content
                  .place()
                  .pastLimit(0, Limits.MARKUP_BYTES, "bytes in one XML tag or comment");
            }
            return super.fill(buffer, offset, length);
          }
        };
    try {
      reader = FACTORY.createXMLStreamReader(in);
    } catch (XMLStreamException e) {
      in.close();
      throw malformed(place, e);
    } catch (BadBatchException e) {
      in.close();
      throw e;
    }
  }

  /** Moves to the next start or end tag; false at the end of the document. */
  boolean next() throws IOException {
    text.setLength(0);
    try {
      while (reader.hasNext()) {
        int event = reader.next();
        bytesAtLastEvent = in.count();
        switch (event) {
          case XMLStreamConstants.START_ELEMENT -> {
            enter();
            return true;
          }
          case XMLStreamConstants.END_ELEMENT -> {
            depth -= start ? 0 : 1;
            leaf = start;
            start = false;
            return true;
          }
          case XMLStreamConstants.CHARACTERS, XMLStreamConstants.CDATA -> {
            int length = reader.getTextLength();
            if (start && text.length() <= Limits.ROW_CHARACTERS) {
              text.append(reader.getTextCharacters(), reader.getTextStart(), length);
            }
            if (!hasAttachments) {
              checkTextLength();
            }
          }
          case XMLStreamConstants.PROCESSING_INSTRUCTION -> count(reader.getPITarget());
          default -> {}
        }
      }
      return false;
    } catch (XMLStreamException e) {
      throw malformed(place, e);
    } catch (WstxLazyException e) {
      throw malformed(place, (XMLStreamException) Objects.requireNonNull(e.getCause()));
    }
  }

  private void enter() {
    depth += start || depth == 0 ? 1 : 0;
    start = true;
    if (depth > Limits.NESTING) {
      throw place.pastLimit(line(), Limits.NESTING, "levels of nesting");
    }
    count(reader.getLocalName());
    for (int i = 0; i < reader.getAttributeCount(); i++) {
      count(reader.getAttributeLocalName(i));
    }
    for (int i = 0; i < reader.getNamespaceCount(); i++) {
      count(Objects.toString(reader.getNamespacePrefix(i), ""));
    }
  }

  /** The parser keeps every name that it meets. */
  private void count(String name) {
    if (name.length() > Limits.NAME_CHARACTERS) {
      throw place.pastLimit(line(), Limits.NAME_CHARACTERS, "characters in a name");
    }
    if (names.add(name) && names.size() > Limits.NAMES) {
      throw place.pastLimit(line(), Limits.NAMES, "different names");
    }
  }

  private static BadBatchException malformed(Place place, XMLStreamException e) throws IOException {
    if (e.getCause() instanceof IOException fault
        && !(fault instanceof CharConversionException)
        && !(fault instanceof UnsupportedEncodingException)) {
      throw fault;
    }
    return place.damaged(
        e.getLocation() == null ? 0 : e.getLocation().getLineNumber(), "XML", e.getMessage());
  }

  boolean isStart() {
    return start;
  }

  boolean isStart(String name) {
    return start && name.equals(name());
  }

  boolean isEnd(String name) {
    return !start && name.equals(name());
  }

  /** Whether this is the end of an element with no element in it, which has a {@link #text}. */
  boolean isLeafEnd() {
    return !start && leaf;
  }

  /** From here on, text of any length is passed over unless it is asked for. */
  void allowAttachments() {
    hasAttachments = true;
  }

  String text() {
    checkTextLength();
    return text.toString();
  }

  private void checkTextLength() {
    if (text.length() > Limits.ROW_CHARACTERS) {
      throw place.rowTooLong(line());
    }
  }

  /** The level of the element whose tag this is; the root's is 1. */
  int depth() {
    return depth;
  }

  String name() {
    return reader.getLocalName();
  }

  String namespace() {
    return Objects.toString(reader.getNamespaceURI(), "");
  }

  /** Empty if the start tag has no such attribute. */
  String attribute(String name) {
    return Objects.toString(reader.getAttributeValue(null, name), "");
  }

  int attributeCount() {
    return reader.getAttributeCount();
  }

  QName attributeName(int index) {
    return reader.getAttributeName(index);
  }

  String attributeValue(int index) {
    return reader.getAttributeValue(index);
  }

  int line() {
    return reader.getLocation().getLineNumber();
  }

  @Override
  public void close() throws IOException {
    try (in) {
      reader.close();
    } catch (XMLStreamException e) {
      throw new IOException(e);
    }
  }
}
