package invoiceaggregator.store;

import org.jspecify.annotations.Nullable;

/** How to reach a database. */
public record StoreSettings(String url, @Nullable String user, @Nullable String password) {
  /** Without the parameters, which may hold a password. */
  @Override
  public String toString() {
    return url.replaceFirst("[?;].*", "").replaceFirst("//[^/]*@", "//");
  }
}
