package invoiceaggregator.ingest;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import invoiceaggregator.work.Outage;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Watches the inbox, and takes each file once it has settled by renaming it into .taken. */
public final class Arrivals {
  private static final Logger LOG = LoggerFactory.getLogger(Arrivals.class);
  private static final Pattern LEFT_ALONE =
      Pattern.compile(
          "(\\.|~\\$).*|.*\\.(tmp|part|filepart)", Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private final Folders folders;
  private final Duration settle;
  private final Clock clock;
  private final Map<Path, Outage> stuck = new HashMap<>();
  private Map<Path, Settling> seen = new HashMap<>();
  private Set<Path> notFiles = new HashSet<>();
  private final Set<Path> atStart;

  /** Takes a first look, so that files settle while the service starts. */
  public Arrivals(Folders folders, Duration settle, Clock clock) throws IOException {
    this.folders = folders;
    this.settle = settle;
    this.clock = clock;
    Files.createDirectories(folders.taken());
    look();
    atStart = new HashSet<>(seen.keySet());
  }

  /** Whether a name is one that the inbox leaves alone. */
  static boolean isLeftAlone(Path file) {
    return LEFT_ALONE.matcher(file.getFileName().toString()).matches();
  }

  /** Whether a file that was there at the start, and has not changed, is still to be taken. */
  synchronized boolean hasBacklog() {
    return !atStart.isEmpty();
  }

  /** Whether any file may yet settle. */
  synchronized boolean isWaiting() {
    return seen.size() > stuck.size();
  }

  synchronized boolean hasStuck() {
    return !stuck.isEmpty();
  }

  synchronized void take() throws IOException {
    if (!Files.isDirectory(folders.taken())) {
      LOG.warn("The inbox {} was removed, and is made again", folders.inbox());
      Files.createDirectories(folders.taken());
    }
    Map<Path, Settling> before = seen;
    look();
    // A file that is still being written is no backlog: it may never end.
    atStart.removeIf(file -> !seen.containsKey(file) || !seen.get(file).equals(before.get(file)));
    stuck.keySet().retainAll(seen.keySet());
    List<Map.Entry<Path, Settling>> files = new ArrayList<>(seen.entrySet());
    files.sort(
        Map.Entry.<Path, Settling>comparingByValue(Comparator.comparing(Settling::modified))
            .thenComparing(Map.Entry::getKey));
    for (Map.Entry<Path, Settling> file : files) {
      take(file.getKey(), file.getValue());
    }
  }

  private void take(Path file, Settling settling) {
    try {
      if (!settling.isSettled(file, settle)) {
        return;
      }
      TakenFile taken =
          TakenFile.place(folders.taken(), TakenFile.newToken(clock.millis()), FileNames.of(file));
      Files.move(file, taken.path(), StandardCopyOption.ATOMIC_MOVE);
      seen.remove(file);
    } catch (NoSuchFileException e) {
      // Another node was quicker.
      seen.remove(file);
    } catch (IOException e) {
      stuck.computeIfAbsent(file, unused -> new Outage("Taking " + FileNames.of(file))).failed(e);
    }
    atStart.remove(file);
  }

  private void look() throws IOException {
    Map<Path, Settling> files = new HashMap<>();
    Set<Path> others = new HashSet<>();
    try (DirectoryStream<Path> listing =
        Files.newDirectoryStream(folders.inbox(), file -> !isLeftAlone(file))) {
      for (Path file : listing) {
        BasicFileAttributes now;
        try {
          now = Files.readAttributes(file, BasicFileAttributes.class, NOFOLLOW_LINKS);
        } catch (NoSuchFileException e) {
          continue;
        }
        if (now.isRegularFile()) {
          Settling before = seen.get(file);
          files.put(file, before != null && before.isUnchanged(now) ? before : new Settling(now));
        } else if (others.add(file) && !notFiles.contains(file)) {
          LOG.warn(
              "{} is a folder or a link, and is left alone: only files in the inbox itself are read",
              file);
        }
      }
    }
    seen = files;
    notFiles = others;
  }
}
