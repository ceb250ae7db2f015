package invoiceaggregator.input;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.ClosedByInterruptException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** What one pass over a batch keeps open: the archives around the table that it is reading. */
final class Pass implements Closeable {
  private record Archive(Content content, ZipFile zip) {}

  private final List<Archive> archives = new ArrayList<>();
  private @Nullable Content stringsPart;
  private @Nullable SharedStrings strings;

  @SuppressWarnings("ReferenceEquality") // Two members of an archive may have one name.
  ZipFile zip(Content content) throws IOException {
    for (Archive archive : archives) {
      if (archive.content == content) {
        return archive.zip;
      }
    }
    closeFrom(content.depth());
    ZipFile zip = openZip(content);
    archives.add(new Archive(content, zip));
    return zip;
  }

  private ZipFile openZip(Content content) throws IOException {
    // Names that are not marked as UTF-8 may be in any character set; they are only shown.
    Charset names = StandardCharsets.ISO_8859_1;
    Path copy = null;
    try {
      if (content.file() != null) {
        return new ZipFile(content.file().toFile(), names);
      }
      copy = Files.createTempFile("invoice-aggregator-", ".zip");
      try (InputStream in = content.open(this);
          OutputStream out = Files.newOutputStream(copy)) {
        in.transferTo(out);
      }
      ZipFile zip = new ZipFile(copy.toFile(), ZipFile.OPEN_READ | ZipFile.OPEN_DELETE, names);
      copy = null;
      return zip;
    } catch (ZipException | EOFException | IllegalArgumentException e) {
      throw content.place().damaged(0, "zip or xlsx file", e.getMessage());
    } catch (ClosedByInterruptException e) {
      WatchedStream.stopIfInterrupted();
      throw e;
    } finally {
      if (copy != null) {
        Files.deleteIfExists(copy);
      }
    }
  }

  /** A workbook's texts, read once for all of its sheets. */
  @SuppressWarnings("ReferenceEquality") // As above.
  SharedStrings strings(Content part) throws IOException {
    if (strings == null || stringsPart != part) {
      strings = null; // Frees the last workbook's texts first.
      strings = SharedStrings.read(part, this);
      stringsPart = part;
    }
    return strings;
  }

  private void closeFrom(int depth) throws IOException {
    while (!archives.isEmpty() && archives.get(archives.size() - 1).content.depth() >= depth) {
      archives.remove(archives.size() - 1).zip.close();
    }
  }

  @Override
  public void close() throws IOException {
    strings = null;
    closeFrom(0);
  }
}
