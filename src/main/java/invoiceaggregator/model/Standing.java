package invoiceaggregator.model;

/** What a stored entry means to the rows of later batches. */
public enum Standing {
  /** It was accepted, so a row that agrees with it is a duplicate. */
  ANSWERS,
  /** It is still to be put right, so a later row of its invoice replaces it. */
  OUTSTANDING,
  NONE
}
