package invoiceaggregator.testing;

import org.junit.jupiter.api.Assumptions;

/** What happens to a test that needs a program which this machine lacks. */
public final class Prerequisite {
  private Prerequisite() {}

  /** Skips the test with a notice. In CI it fails, since a skip there would hide a gap. */
  public static void require(boolean present, String what) {
    if (present) {
      return;
    }
    if (System.getenv("CI") != null) {
      throw new AssertionError("CI must run every test, but this is missing: " + what);
    }
    String notice = "SKIPPED: this test needs " + what;
    System.err.println(notice);
    Assumptions.abort(notice);
  }
}
