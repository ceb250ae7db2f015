package invoiceaggregator.ingest;

/** Intake is paused, so a slice was not begun. Its batch goes on after {@code resume}. */
public final class PausedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  PausedException() {
    super("Intake is paused");
  }
}
