package invoiceaggregator.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.mozilla.universalchardet.UnicodeBOMInputStream;
import org.mozilla.universalchardet.UniversalDetector;

/** Bytes as text, without a byte order mark. */
public final class Text {
  private Text() {}

  /** The whole batch, in the named character set or else the one that delimited text would get. */
  public static Reader of(BatchFile file, @Nullable String charset) throws IOException {
    Content content = Content.of(file);
    // A plain file needs nothing of the pass once it is open.
    try (Pass pass = new Pass()) {
      Charset chosen = charset == null ? charsetOf(content, pass) : Charset.forName(charset);
      return decode(content.open(pass), chosen);
    }
  }

  static Reader decode(InputStream bytes, Charset charset) throws IOException {
    // The UTF-16 and UTF-32 decoders need the mark to tell the byte order.
    boolean needsMark = Set.of("UTF-16", "UTF-32").contains(charset.name());
    return new InputStreamReader(new UnicodeBOMInputStream(bytes, !needsMark), charset);
  }

  static Charset charsetOf(Content content, Pass pass) throws IOException {
    try (InputStream in = content.open(pass)) {
      String name = Objects.requireNonNullElse(UniversalDetector.detectCharset(in), "windows-1252");
      if (!Charset.isSupported(name)) {
        throw content
            .place()
            .bad(
                "the character set "
                    + name
                    + " is not read. Set invoices.input.charset to the right one, or save the file as UTF-8.");
      }
      return Charset.forName(name);
    }
  }
}
