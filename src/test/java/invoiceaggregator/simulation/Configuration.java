package invoiceaggregator.simulation;

import invoiceaggregator.app.Settings;
import invoiceaggregator.simulation.checker.Setup;
import invoiceaggregator.simulation.checker.Setup.Sink;
import invoiceaggregator.simulation.checker.Step;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** A schedule's setup as the product's settings. */
final class Configuration {
  private Configuration() {}

  static Settings of(Schedule schedule, Site.Plot plot, String partners, String token) {
    Setup setup = schedule.setup();
    Map<String, String> values = new HashMap<>();
    values.put("database.url", plot.store());
    values.put("console.enabled", "false");
    values.put("console.port", "0");
    values.put("inbox.settle", "0");
    values.put("intake.slice-size", Integer.toString(setup.sliceSize()));
    values.put("intake.token", schedule.uses(Step.Source.POST) ? token : "");
    if (schedule.uses(Step.Source.TABLE)) {
      values.put("staging.url", plot.staging());
      values.put("staging.table", Step.Send.TABLE);
      values.put("staging.poll-interval", "50ms");
    }
    values.put("correlation", setup.byType() ? "companyId,type" : "companyId");
    values.put("completion.timeout", text(setup.timeout()));
    values.put("completion.max-age", text(setup.maxAge()));
    values.put("completion.size", setup.size() == 0 ? "" : Integer.toString(setup.size()));
    values.put("completion.schedule", setup.hourly() ? "0 * * * *" : "");
    values.put("completion.zone", "UTC");
    values.put("service.url", setup.service() ? partners + "/service" : "");
    values.put("service.timeout", text(Partners.TIMEOUT));
    values.put("service.concurrency", "3");
    values.put("delivery.file.directory", setup.sinks().contains(Sink.FILE) ? "outbox" : "off");
    values.put("delivery.http.url", setup.sinks().contains(Sink.HTTP) ? partners + "/sink" : "");
    values.put("delivery.http.timeout", text(Partners.TIMEOUT));
    values.put("delivery.http.concurrency", "3");
    values.put("delivery.database.url", setup.sinks().contains(Sink.DATABASE) ? plot.totals() : "");
    Map<String, String> prefixed = new HashMap<>();
    values.forEach((key, value) -> prefixed.put("invoices." + key, value));
    return Settings.load(plot.home(), null, Map.of(), prefixed);
  }

  private static String text(Duration duration) {
    return duration.isZero() ? "off" : duration.toMillis() + "ms";
  }
}
