package invoiceaggregator.store;

/** Another node has taken the work over, so this one must drop it. */
public final class LeaseLostException extends RuntimeException {
  private static final long serialVersionUID = 1;

  LeaseLostException(String work) {
    super("This node no longer holds the lease on " + work);
  }
}
