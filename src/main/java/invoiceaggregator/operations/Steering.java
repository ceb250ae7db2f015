package invoiceaggregator.operations;

import invoiceaggregator.completion.Flush;
import invoiceaggregator.model.Group;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.store.Controls.Pause;
import invoiceaggregator.store.Events.Subject;
import invoiceaggregator.store.Sealing;
import invoiceaggregator.store.Store;
import invoiceaggregator.store.Tx;
import java.text.Normalizer;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Flush, pause and resume. */
public final class Steering {
  private Steering() {}

  /** Seals one group, one company's groups, or all. */
  public static Document flush(
      Store store, @Nullable String company, @Nullable String group, Signature signature) {
    if (company != null && group != null) {
      throw new SettingException("Give a company or a group, not both");
    }
    // A plain flush of everything is routine, and may seal a million groups.
    boolean recorded = company != null || group != null || signature.reason() != null;
    BiConsumer<Tx, List<Group>> record =
        (tx, aggregates) -> {
          if (recorded) {
            tx.events()
                .add(
                    aggregates.stream()
                        .map(
                            one ->
                                signature.event(
                                    tx,
                                    Subject.AGGREGATE,
                                    one.id,
                                    "flush",
                                    "Sealed before it was due."))
                        .toList());
          }
        };
    long sealed =
        group == null
            ? Flush.all(
                store,
                company == null ? null : Normalizer.normalize(company, Normalizer.Form.NFC),
                record)
            : store.write(
                tx -> {
                  List<Group> aggregates = new Sealing(tx).flush(Names.group(tx, group).id);
                  record.accept(tx, aggregates);
                  return (long) aggregates.size();
                });
    return new Document().with("message", "Groups sealed: " + sealed).with("sealed", sealed);
  }

  public static Document pause(Store store, boolean deliveries) {
    store.change(tx -> tx.controls().setPaused(deliveries ? Pause.DELIVERIES : Pause.INTAKE, true));
    return new Document()
        .with("message", deliveries ? "Deliveries are paused." : "Intake is paused.");
  }

  public static Document resume(Store store, boolean onlyDeliveries) {
    store.change(
        tx -> {
          tx.controls().setPaused(Pause.DELIVERIES, false);
          if (!onlyDeliveries) {
            tx.controls().setPaused(Pause.INTAKE, false);
          }
        });
    return new Document()
        .with("message", onlyDeliveries ? "Deliveries go on." : "Intake and deliveries go on.");
  }
}
