package invoiceaggregator.cli;

/** The exit statuses. */
final class Exit {
  static final int FINE = 0;
  static final int FAILED = 1;
  static final int WRONG_CALL = 2;

  /** Done, but something was rejected or held. */
  static final int NEEDS_A_PERSON = 3;

  private Exit() {}
}
