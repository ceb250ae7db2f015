package invoiceaggregator.app;

import invoiceaggregator.delivery.FilePublisher;
import invoiceaggregator.ingest.Folders;
import invoiceaggregator.work.NodeLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/** The folders that a node works in. */
final class NodeFolders {
  private NodeFolders() {}

  static Path spools(Settings settings) {
    return settings.data().resolve("spool");
  }

  static Folders of(Settings settings, Path spool) {
    return new Folders(
        settings.home(),
        settings.path("inbox.directory"),
        settings.path("archive.directory"),
        settings.path("rejected.directory"),
        spool);
  }

  /** Makes them, and removes what the node's predecessor left half-written. */
  static Folders prepare(Settings settings, Plan plan, NodeLock lock, Parts parts)
      throws IOException {
    if (!lock.predecessor().isEmpty()) {
      FileUtils.deleteDirectory(spools(settings).resolve(lock.predecessor()).toFile());
    }
    if (plan.outbox() != null) {
      Files.createDirectories(plan.outbox());
      FilePublisher.tidy(plan.outbox(), lock.predecessor());
    }
    Path spool = Files.createDirectories(spools(settings).resolve(lock.id()));
    parts.add(() -> FileUtils.deleteDirectory(spool.toFile()));
    Folders folders = of(settings, spool);
    Files.createDirectories(folders.archive());
    Files.createDirectories(folders.rejected());
    return folders;
  }
}
