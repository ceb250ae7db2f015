package invoiceaggregator.operations;

/** A well-formed request that cannot be met. The message says why, and what to do instead. */
public final class RefusedException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final boolean missing;

  public RefusedException(String message) {
    this(message, false);
  }

  private RefusedException(String message, boolean missing) {
    super(message, null, false, false);
    this.missing = missing;
  }

  static RefusedException missing(String kind, String name) {
    return new RefusedException("There is no " + kind + " '" + name + "'", true);
  }

  /** Whether what was named does not exist. */
  public boolean isMissing() {
    return missing;
  }
}
