package invoiceaggregator.input;

/** The sizes past which input is refused. They are listed in docs/input.md. */
final class Limits {
  static final int ROW_CHARACTERS = 1_000_000;
  static final int COLUMNS = 2_000;
  static final int ROWS_ABOVE_HEADER = 100;
  static final int KEY_CHARACTERS = 500;
  static final int AMOUNT_DIGITS = 38;
  static final int NESTING = 64;
  static final int NAMES = 10_000;
  static final int NAME_CHARACTERS = 1_000;
  static final int MARKUP_BYTES = 8_000_000;
  static final int ARCHIVE_DEPTH = 3;
  static final int PARTS = 20_000;
  static final int SHARED_STRINGS = 5_000_000;
  static final int SHARED_CHARACTERS = 50_000_000;
  static final int CELL_STYLES = 100_000;

  private Limits() {}

  /** How far so many packed bytes may unpack. Real exports shrink by a factor of 5 to 100. */
  static long unpackedBytes(long packedBytes) {
    return Math.max(100_000_000, 200 * packedBytes);
  }
}
