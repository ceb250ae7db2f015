package invoiceaggregator.model;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Puts faults into words for an operator. */
public final class Faults {
  private Faults() {}

  /** The innermost cause, on one line. */
  public static String describe(Throwable fault) {
    Throwable cause = fault;
    while (cause.getCause() != null
        && !(cause instanceof SQLException && cause.getCause() instanceof IOException)) {
      cause = cause.getCause();
    }
    String message = cause.getMessage();
    if (cause instanceof AccessDeniedException) {
      return PlainText.excerpt(message + ": Permission denied", 500);
    }
    // Such a message is often just a path or a host.
    boolean bare =
        message == null
            || !message.contains(" ")
            || (cause instanceof FileSystemException files && files.getReason() == null);
    String kind = cause.getClass().getSimpleName().replace("Exception", "");
    return PlainText.excerpt(
        message == null
            ? kind
            : bare && cause instanceof IOException ? kind + ": " + message : message,
        500);
  }

  /** Whether it comes from the world outside, so that a stack trace would tell nothing. */
  public static boolean isExpected(Throwable fault) {
    return find(fault, IOException.class) != null || find(fault, SQLException.class) != null;
  }

  public static <T extends Throwable> @Nullable T find(Throwable fault, Class<T> type) {
    for (Throwable cause = fault; cause != null; cause = cause.getCause()) {
      if (type.isInstance(cause)) {
        return type.cast(cause);
      }
    }
    return null;
  }
}
