package invoiceaggregator.ingest;

import invoiceaggregator.model.PlainText;
import java.time.Duration;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jspecify.annotations.Nullable;

/** A progress bar for long work, if there is a terminal to show it on. */
public final class Progress implements AutoCloseable {
  private final @Nullable ProgressBar bar;

  public Progress(String task, long done, long total, long worthShowingFrom) {
    bar =
        total < worthShowingFrom || !isTerminal()
            ? null
            : new ProgressBarBuilder()
                .setTaskName(PlainText.excerpt(task, 30))
                .setInitialMax(total)
                .startsFrom(done, Duration.ZERO)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(200)
                .clearDisplayOnFinish()
                .build();
  }

  @SuppressWarnings("SystemConsoleNull") // Right for Java 17, and again from Java 25.
  private static boolean isTerminal() {
    return System.console() != null;
  }

  /** Moves the bar, and returns its argument. */
  public long reach(long done) {
    if (bar != null) {
      bar.stepTo(done);
    }
    return done;
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
    }
  }
}
