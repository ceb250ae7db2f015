package invoiceaggregator.app;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import org.apache.camel.Component;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.component.file.FileEndpoint;
import org.apache.camel.component.file.FileOperations;
import org.apache.camel.component.file.GenericFileExist;
import org.apache.camel.component.file.GenericFileOperationFailedException;
import org.apache.camel.component.file.GenericFileProducer;
import org.apache.commons.io.input.BoundedInputStream;

/**
 * Camel's file endpoint, made to notice a short write. Camel ignores how many of a stream's bytes
 * the disk took, so on one that fills up it reports success for half a file.
 */
final class WholeFiles extends FileEndpoint {
  WholeFiles(String uri, Component component) {
    super(uri, component);
  }

  @Override
  public GenericFileProducer<File> createProducer() throws Exception {
    GenericFileProducer<File> producer = super.createProducer();
    producer.setOperations(new Counting());
    return producer;
  }

  private final class Counting extends FileOperations {
    Counting() {
      super(WholeFiles.this);
    }

    // Camel would take a lock that every writer shares, and ask the disk three times.
    @Override
    public boolean buildDirectory(String directory, boolean absolute) {
      return (absolute && new File(directory).isDirectory())
          || super.buildDirectory(directory, absolute);
    }

    @Override
    public boolean storeFile(String name, Exchange exchange, long size) {
      Message message = exchange.getIn();
      Object body = message.getBody();
      // Camel writes text by other means, which are sound.
      InputStream bytes =
          body instanceof String || getCharset() != null
              ? null
              : message.getBody(InputStream.class);
      if (bytes == null) {
        return super.storeFile(name, exchange, size);
      }
      File file = new File(name);
      long before = getFileExist() == GenericFileExist.Append ? file.length() : 0;
      try (BoundedInputStream counted = BoundedInputStream.builder().setInputStream(bytes).get()) {
        message.setBody(counted);
        boolean stored = super.storeFile(name, exchange, size);
        if (file.length() - before < counted.getCount() && file.exists()) {
          throw new IOException("No space left on device: " + name + " is cut short");
        }
        return stored;
      } catch (IOException e) {
        throw new GenericFileOperationFailedException("Cannot store file: " + name, e);
      } finally {
        message.setBody(body);
      }
    }
  }
}
