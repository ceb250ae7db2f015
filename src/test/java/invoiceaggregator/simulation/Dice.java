package invoiceaggregator.simulation;

import java.util.List;
import java.util.SplittableRandom;

/** Seeded choices. Unlike those of {@code Random}, neighbouring seeds' first ones are unrelated. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
