package invoiceaggregator.input;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;

/** A stream that counts its bytes and stops when the thread is interrupted. */
class WatchedStream extends InputStream {
  private final InputStream in;
  private long count;

  WatchedStream(InputStream in) {
    this.in = in;
  }

  static void stopIfInterrupted() throws InterruptedIOException {
    if (Thread.currentThread().isInterrupted()) {
      throw new InterruptedIOException("Reading was interrupted");
    }
  }

  final long count() {
    return count;
  }

  /** Every read comes through here. */
  int fill(byte[] buffer, int offset, int length) throws IOException {
    return in.read(buffer, offset, length);
  }

  @Override
  public final int read(byte[] buffer, int offset, int length) throws IOException {
    stopIfInterrupted();
    int read = length == 0 ? 0 : fill(buffer, offset, length);
    count += Math.max(read, 0);
    return read;
  }

  @Override
  public final int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  /** Never 0, or GZIPInputStream would stop between the members of a concatenated file. */
  @Override
  public final int available() {
    return 1;
  }

  @Override
  public final void close() throws IOException {
    in.close();
  }
}
