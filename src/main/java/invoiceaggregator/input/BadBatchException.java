package invoiceaggregator.input;

/**
 * The batch as a whole cannot be read with these settings. The message names the file, the line
 * where there is one, the cause, and what to do. A fault of the disk is an IOException instead.
 */
public final class BadBatchException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public BadBatchException(String message) {
    super(message);
  }
}
