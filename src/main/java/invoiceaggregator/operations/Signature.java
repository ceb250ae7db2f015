package invoiceaggregator.operations;

import invoiceaggregator.model.SettingException;
import invoiceaggregator.store.Events.Event;
import invoiceaggregator.store.Events.Subject;
import invoiceaggregator.store.Tx;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Who asks for a repair, and why. */
public record Signature(String actor, @Nullable String reason) {
  private static final int LONGEST_REASON = 1000;

  public Signature {
    if (reason != null && reason.length() > LONGEST_REASON) {
      throw new SettingException("The reason is longer than " + LONGEST_REASON + " characters");
    }
  }

  Event event(Tx tx, Subject subject, long id, String kind, String what) {
    return new Event(
        subject,
        id,
        tx.now(),
        kind,
        actor,
        reason == null || reason.isBlank() ? what : what + " Reason: " + reason);
  }

  void record(Tx tx, Subject subject, long id, String kind, String what) {
    tx.events().add(List.of(event(tx, subject, id, kind, what)));
  }
}
