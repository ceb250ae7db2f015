package invoiceaggregator.testing;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.concurrent.atomic.AtomicLong;

/** The machine's clock, moved by however much a test says. It goes on ticking. */
public final class SettableClock extends Clock {
  private final AtomicLong offset = new AtomicLong();

  public void advance(Duration time) {
    offset.addAndGet(time.toMillis());
  }

  public void set(Instant time) {
    offset.set(time.toEpochMilli() - System.currentTimeMillis());
  }

  @Override
  public Instant instant() {
    return Instant.ofEpochMilli(System.currentTimeMillis() + offset.get());
  }

  @Override
  public ZoneId getZone() {
    return ZoneOffset.UTC;
  }

  @Override
  public Clock withZone(ZoneId zone) {
    throw new UnsupportedOperationException();
  }
}
