package invoiceaggregator.input;

import java.io.Closeable;
import java.io.IOException;

/** A JSON or XML document, as named nodes that hold a value or other nodes. */
interface Tree extends Closeable {
  interface Opener {
    Tree open(Content content, Pass pass) throws IOException;
  }

  interface Visitor {
    /** Starts a node, which is {@code listed} if it is an element of an array. */
    void open(String name, boolean listed) throws IOException;

    /** The open node has a value, which {@link Tree#text} gives. */
    void value(boolean number) throws IOException;

    void close();
  }

  /** Reports the next few nodes, of which at most one ends an entry; false at the end. */
  boolean step(Visitor visitor) throws IOException;

  String text() throws IOException;

  int line();

  /** After the last step: the name of the format. */
  String format();

  /** After the last step: whether there was an empty list, which may be one of no entries. */
  boolean hadEmptyList();
}
