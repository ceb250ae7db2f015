package invoiceaggregator.testing;

import java.util.Map;

/** The databases that the store runs on, for {@code @EnumSource}. */
public enum Database {
  SQLITE,
  POSTGRES;

  /** The settings for an empty store. On PostgreSQL, each call makes another database. */
  public Map<String, String> settings() {
    return switch (this) {
      case SQLITE -> Map.of();
      case POSTGRES -> Map.of("invoices.database.url", Postgres.shared().newDatabase());
    };
  }
}
