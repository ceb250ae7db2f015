package invoiceaggregator.testing;

import java.util.concurrent.Callable;

/** Keeps checked exceptions out of the kit's signatures, so that it can be used in lambdas. */
final class Unchecked {
  private Unchecked() {}

  static <T> T get(Callable<T> work) {
    try {
      return work.call();
    } catch (RuntimeException e) {
      throw e;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }
}
