package invoiceaggregator.ingest;

/** Intake is paused, so a slice was not begun. Its batch goes on after {@code resume}. */
final class PausedException extends RuntimeException {
  static final String MESSAGE = "Intake is paused";

  private static final long serialVersionUID = 1;

  PausedException() {
    super(MESSAGE);
  }
}
