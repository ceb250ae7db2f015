package invoiceaggregator.work;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A locked file that names the node that last held it. Whoever gets the lock knows that node to be
 * dead, and need not wait for its lease to lapse.
 */
public final class NodeLock implements Closeable {
  // Closing a second channel on a file would drop the lock that this process holds on it.
  private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

  private final Path file;
  private final FileChannel channel;
  private final String id = UUID.randomUUID().toString().substring(0, 18);
  private final String predecessor;

  private NodeLock(Path file, FileChannel channel) throws IOException {
    this.file = file;
    this.channel = channel;
    ByteBuffer last = ByteBuffer.allocate(id.length());
    channel.read(last, 0);
    predecessor = new String(last.array(), 0, last.position(), US_ASCII);
  }

  /** The only service on an SQLite file. */
  public static NodeLock sole(Path database) throws IOException {
    NodeLock lock = tryLock(database.resolveSibling(database.getFileName() + ".lock"));
    if (lock == null) {
      throw new IOException(
          "Another service is already running on "
              + database
              + ". SQLite takes one at a time; use PostgreSQL for several.");
    }
    return lock;
  }

  /** One of any number of nodes, which may share a home. */
  public static NodeLock oneOfMany(Path data) throws IOException {
    for (int slot = 1; ; slot++) {
      NodeLock lock = tryLock(data.resolve("node-" + slot + ".lock"));
      if (lock != null) {
        return lock;
      }
    }
  }

  private static @Nullable NodeLock tryLock(Path file) throws IOException {
    Files.createDirectories(Objects.requireNonNull(file.getParent()));
    FileChannel channel = null;
    if (!HELD.add(file)) {
      return null;
    }
    NodeLock lock = null;
    try {
      channel = FileChannel.open(file, CREATE, READ, WRITE);
      lock = channel.tryLock() == null ? null : new NodeLock(file, channel);
      return lock;
    } finally {
      if (lock == null) {
        HELD.remove(file);
        if (channel != null) {
          channel.close();
        }
      }
    }
  }

  public String id() {
    return id;
  }

  /** Empty if there was none. */
  public String predecessor() {
    return predecessor;
  }

  /** Names this node in the file, once the predecessor's work has been freed. */
  void succeed() throws IOException {
    channel.write(ByteBuffer.wrap(id.getBytes(US_ASCII)), 0);
  }

  @Override
  public void close() throws IOException {
    channel.close();
    HELD.remove(file);
  }
}
