package invoiceaggregator.ingest;

import java.nio.file.Path;

/** Where files come from and go to. The spool is this node's own, and is emptied at start. */
public record Folders(Path home, Path inbox, Path archive, Path rejected, Path spool) {
  public Path taken() {
    return inbox.resolve(".taken");
  }
}
