package invoiceaggregator.input;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/** Remembers answers for texts that repeat down a column, so that entries share one copy. */
final class Memo<T> {
  private static final int MAX_CHARACTERS = 1_000_000;
  private static final int OVERHEAD = 20;

  private final Map<String, T> answers = new HashMap<>();
  private final Function<String, T> function;
  private int characters;

  Memo(Function<String, T> function) {
    this.function = function;
  }

  T get(String text) {
    T answer = answers.get(text);
    if (answer == null) {
      answer = function.apply(text);
      characters += text.length() + OVERHEAD;
      if (characters > MAX_CHARACTERS) {
        answers.clear();
        characters = 0;
      } else {
        answers.put(text, answer);
      }
    }
    return answer;
  }
}
