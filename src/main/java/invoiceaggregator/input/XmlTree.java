package invoiceaggregator.input;

import java.io.IOException;
import javax.xml.XMLConstants;
import javax.xml.namespace.QName;
import org.jspecify.annotations.Nullable;

/** Plain XML. An attribute is a node like a child element, and namespaces are ignored. */
final class XmlTree implements Tree {
  private final Xml xml;
  private @Nullable String attribute;
  private boolean emptyRoot;

  XmlTree(Content content, Pass pass) throws IOException {
    xml = new Xml(content, pass);
  }

  @Override
  public boolean step(Visitor visitor) throws IOException {
    if (!xml.next()) {
      return false;
    }
    if (xml.isStart()) {
      visitor.open(xml.name(), false);
      visitAttributes(visitor);
      return true;
    }
    if (xml.isLeafEnd()) {
      emptyRoot = xml.depth() == 1;
      if (!xml.text().isBlank()) {
        visitor.value(false);
      }
    }
    visitor.close();
    return true;
  }

  private void visitAttributes(Visitor visitor) throws IOException {
    for (int i = 0; i < xml.attributeCount(); i++) {
      QName name = xml.attributeName(i);
      if (!name.getNamespaceURI().equals(XMLConstants.W3C_XML_SCHEMA_INSTANCE_NS_URI)) {
        attribute = xml.attributeValue(i);
        visitor.open(name.getLocalPart(), false);
        visitor.value(false);
        visitor.close();
      }
    }
    attribute = null;
  }

  @Override
  public String text() {
    return attribute != null ? attribute : xml.text();
  }

  @Override
  public int line() {
    return xml.line();
  }

  @Override
  public String format() {
    return "xml";
  }

  @Override
  public boolean hadEmptyList() {
    return emptyRoot;
  }

  @Override
  public void close() throws IOException {
    xml.close();
  }
}
