package invoiceaggregator.input;

/**
 * Lets entries share one copy of a short text that keeps coming back, such as an expense type.
 * Unlike a {@link Memo}, it costs next to nothing for a column whose values all differ.
 */
final class Repeats {
  private static final int LONGEST = 80;

  private final String[] recent = new String[1024];

  String shared(String text) {
    if (text.length() > LONGEST) {
      return text;
    }
    int slot = text.hashCode() & (recent.length - 1);
    if (!text.equals(recent[slot])) {
      recent[slot] = text;
    }
    return recent[slot];
  }
}
