package invoiceaggregator.model;

/** What becomes of a row that only looks like an earlier one. */
public enum OnConflict {
  HOLD,
  COUNT,
  SKIP
}
