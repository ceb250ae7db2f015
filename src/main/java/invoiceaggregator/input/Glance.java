package invoiceaggregator.input;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the two ends of a file show, without reading it. */
public final class Glance {
  private Glance() {}

  /** Whether this is delimited text with no final line end, which may still be being written. */
  public static boolean endsMidLine(Path file) throws IOException {
    // Not through java.io, which cannot open a name that the locale lacks the characters for.
    try (SeekableByteChannel channel = Files.newByteChannel(file);
        InputStream in = Channels.newInputStream(channel)) {
      String head = new String(in.readNBytes(512), StandardCharsets.ISO_8859_1);
      if (head.isEmpty() || Formats.kind(head) != Formats.Kind.DELIMITED) {
        return false;
      }
      // In little-endian UTF-16 a line end is followed by a zero byte.
      boolean wide = head.startsWith("\u00FF\u00FE") || head.startsWith("\0", 1);
      channel.position(Math.max(0, channel.size() - (wide ? 2 : 1)));
      int last = in.read();
      return (last != '\n' && last != '\r') || (wide && in.read() != 0);
    }
  }

  /** Whether it is a zip or gzip file, which can hold any number of entries. */
  public static boolean isPacked(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      Formats.Kind kind = Formats.kind(new String(in.readNBytes(4), StandardCharsets.ISO_8859_1));
      return kind == Formats.Kind.ZIP || kind == Formats.Kind.GZIP;
    }
  }
}
