package invoiceaggregator.input;

import java.io.ByteArrayInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that can be read again and again: a batch, or something packed in it.
 *
 * @param depth the number of archives around it
 * @param file a file that holds exactly these bytes, if there is one
 */
record Content(Place place, int depth, @Nullable Path file, Opener opener) {
  private static final int SMALL_BYTES = 32 * 1024;

  interface Opener {
    InputStream open(Pass pass) throws IOException;
  }

  static Content of(BatchFile batch) throws IOException {
    Place place = new Place(batch.name(), null);
    Path file = Files.size(batch.path()) == batch.length() ? batch.path() : null;
    if (batch.length() <= SMALL_BYTES) {
      try (InputStream in = new Prefix(batch)) {
        byte[] bytes = in.readNBytes((int) batch.length());
        return new Content(place, 0, file, pass -> new ByteArrayInputStream(bytes));
      }
    }

    return new Content(place, 0, file, pass -> new Prefix(batch));
  }

  InputStream open(Pass pass) throws IOException {
    return opener.open(pass);
  }

  Content inUtf8From(Charset charset) {
    return new Content(
        place,
        depth,
        null,
        pass ->
            ReaderInputStream.builder()
                .setReader(new InputStreamReader(open(pass), charset))
                .setCharset(StandardCharsets.UTF_8)
                .get());
  }

  /** The first bytes, one character each, to tell the format by. */
  String head(Pass pass) throws IOException {
    try (InputStream in = open(pass)) {
      return new String(in.readNBytes(2048), StandardCharsets.ISO_8859_1);
    }
  }

  private static final class Prefix extends WatchedStream {
    private final BatchFile batch;

    Prefix(BatchFile batch) throws IOException {
      super(new FileInputStream(batch.path().toFile()));
      this.batch = batch;
    }

    @Override
    int fill(byte[] buffer, int offset, int length) throws IOException {
      long left = batch.length() - count();
      if (left == 0) {
        return -1;
      }
      int read = super.fill(buffer, offset, (int) Math.min(length, left));
      if (read < 0) {
        throw new IOException(
            batch.name() + " has become shorter than " + batch.length() + " bytes");
      }
      return read;
    }
  }
}
