package invoiceaggregator.input;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** Opens the gzip and zip files of one batch, and holds them to the limits. */
final class Unpacker {
  private final long allowedBytes;
  private long unpackedBytes;
  private int parts;

  Unpacker(long batchBytes) {
    allowedBytes = Limits.unpackedBytes(batchBytes);
  }

  Content gunzip(Content packed, Pass pass) throws IOException {
    checkDepth(packed);
    Place place = packed.place();
    // A gzip file does not state its size, so it is measured before anything parses it.
    try (WatchedStream raw = new WatchedStream(packed.open(pass));
        WatchedStream in = gzip(place, raw)) {
      byte[] buffer = new byte[8192];
      for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
        spend(place, read);
        if (in.count() > Limits.unpackedBytes(raw.count())) {
          throw tooLarge(place, Limits.unpackedBytes(raw.count()));
        }
      }
    }
    return new Content(place, packed.depth() + 1, null, later -> gzip(place, packed.open(later)));
  }

  private static WatchedStream gzip(Place place, InputStream raw) throws IOException {
    try {
      return new Unpacked(place, new GZIPInputStream(raw, 8192), null);
    } catch (ZipException | EOFException e) {
      raw.close();
      throw place.damaged(0, "gzip file", e.getMessage());
    }
  }

  /** The files of a zip archive by name, in their order. */
  Map<String, Content> unzip(Content archive, Pass pass) throws IOException {
    checkDepth(archive);
    Place place = archive.place();
    ZipFile zip = pass.zip(archive);
    parts += zip.size();
    if (parts > Limits.PARTS) {
      throw place.pastLimit(0, Limits.PARTS, "files in an archive");
    }
    Map<String, Content> members = new LinkedHashMap<>();
    try {
      for (ZipEntry entry : zip.stream().filter(entry -> !entry.isDirectory()).toList()) {
        spend(place, entry.getSize());
        Place inside = place.inside(entry.getName());
        Content member =
            new Content(
                inside,
                archive.depth() + 1,
                null,
                later -> member(inside, later.zip(archive), entry));
        if (members.put(entry.getName(), member) != null) {
          throw inside.bad("the archive has two files of this name. Rename one.");
        }
      }
    } catch (IllegalArgumentException e) {
      throw place.damaged(0, "zip file", e.getMessage());
    }
    return members;
  }

  private static InputStream member(Place place, ZipFile zip, ZipEntry entry) throws IOException {
    try {
      return new Unpacked(place, zip.getInputStream(entry), entry);
    } catch (ZipException | EOFException e) {
      throw place.damaged(0, "zip file", e.getMessage());
    }
  }

  private static void checkDepth(Content packed) {
    if (packed.depth() >= Limits.ARCHIVE_DEPTH) {
      throw packed.place().pastLimit(0, Limits.ARCHIVE_DEPTH, "archives inside one another");
    }
  }

  private void spend(Place place, long bytes) {
    if (bytes < 0 || bytes > allowedBytes - unpackedBytes) {
      throw tooLarge(place, allowedBytes);
    }
    unpackedBytes += bytes;
  }

  private static BadBatchException tooLarge(Place place, long limit) {
    return place.pastLimit(
        0, limit, "unpacked bytes for an archive of this size. Send it unpacked, or as CSV");
  }

  /** Tells damage from a disk fault, and checks a zip member, which ZipFile does not do. */
  private static final class Unpacked extends WatchedStream {
    private final Place place;
    private final @Nullable ZipEntry entry;
    private final CRC32 checksum = new CRC32();

    Unpacked(Place place, InputStream in, @Nullable ZipEntry entry) {
      super(in);
      this.place = place;
      this.entry = entry;
    }

    @Override
    int fill(byte[] buffer, int offset, int length) throws IOException {
      try {
        int read = super.fill(buffer, offset, length);
        if (entry != null) {
          checksum.update(buffer, offset, Math.max(read, 0));
          if (read < 0 ? checksum.getValue() != entry.getCrc() : count() + read > entry.getSize()) {
            throw new ZipException("its size or checksum is wrong");
          }
        }
        return read;
      } catch (ZipException | EOFException e) {
        throw place.damaged(0, entry == null ? "gzip file" : "zip file", e.getMessage());
      }
    }
  }
}
