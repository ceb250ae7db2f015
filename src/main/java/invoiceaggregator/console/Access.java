package invoiceaggregator.console;

import org.jspecify.annotations.Nullable;

/** Who may call a mounted servlet. */
public final class Access {
  /** Anyone. */
  public static final Access OPEN = new Access(null);

  /** A user, by Basic authentication or the console's session. Read-only users may only GET. */
  public static final Access LOGIN = new Access(null);

  /** Any user, by POST too: for Jolokia, which reads by POST and has its own policy. */
  static final Access ANY_USER = new Access(null);

  final @Nullable String token;

  private Access(@Nullable String token) {
    this.token = token;
  }

  /** As {@link #LOGIN}, and also a POST with this bearer token, unless it is null or blank. */
  public static Access bearerOrLogin(@Nullable String token) {
    return token == null || token.isBlank() ? LOGIN : new Access(token);
  }
}
