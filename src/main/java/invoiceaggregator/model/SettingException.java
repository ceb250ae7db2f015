package invoiceaggregator.model;

/** A wrong call, setting or route. The message tells the user what to change. */
public final class SettingException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public SettingException(String message) {
    super(message);
  }
}
