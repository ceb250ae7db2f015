package invoiceaggregator.cli;

import invoiceaggregator.app.DemoReceiver;
import invoiceaggregator.app.Launch;
import invoiceaggregator.app.RunOnce;
import invoiceaggregator.app.Service;
import invoiceaggregator.app.Settings;
import invoiceaggregator.app.Shipped;
import invoiceaggregator.model.PlainText;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.operations.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description =
        "Runs the samples through the real routes, in a home of its own, and prints the totals.")
final class DemoCommand extends HomeCommand {
  @Option(names = "--stay", description = "Leaves the service and its console up.")
  boolean stay;

  @Override
  public Integer call() throws IOException, InterruptedException {
    try (DemoReceiver receiver = new DemoReceiver()) {
      Settings settings = demoSettings(receiver);
      Path inbox = Files.createDirectories(settings.path("inbox.directory"));
      for (String sample : Shipped.list("samples")) {
        Files.write(inbox.resolve(sample), Shipped.read("samples/" + sample));
      }
      try (Termination termination = new Termination(Launch.of(settings, null, !stay));
          Service service = termination.start()) {
        int status = RunCommand.statusOf(RunOnce.finish(service));
        print(receiver.received());
        StatusCommand.print(Status.of(service.store()), out());
        out().println("\nThe files are in " + settings.path("delivery.file.directory"));
        if (stay) {
          out()
              .println(
                  "The console is at "
                      + service.url()
                      + "/hawtio/. Drop files into "
                      + inbox
                      + "; Ctrl-C stops.");
          out().flush();
        }
        return stay ? termination.await() : status;
      }
    }
  }

  /**
   * Samples must never reach a real store or receiver, so a home in use and the environment are
   * left alone.
   */
  private Settings demoSettings(DemoReceiver receiver) throws IOException {
    if (config != null) {
      throw new SettingException(
          "demo takes no settings file, which could name a real store; use --set");
    }
    Path folder =
        home == null ? Files.createTempDirectory("invoice-demo") : Files.createDirectories(home);
    if (Files.exists(folder.resolve("data"))
        || Files.exists(folder.resolve("config"))
        || Files.exists(folder.resolve("inbox"))
        || Files.exists(folder.resolve("routes"))) {
      folder = Files.createTempDirectory(folder, "demo");
    }
    Map<String, String> values = new HashMap<>();
    values.put("invoices.delivery.http.url", receiver.url());
    values.put("invoices.inbox.settle", "200ms");
    values.put("invoices.completion.timeout", "30s");
    values.putAll(set);
    return Settings.load(folder, null, Map.of(), values);
  }

  private void print(List<Map<String, String>> aggregates) {
    out().println("The demo's web service received " + aggregates.size() + " aggregates:");
    aggregates.stream()
        .sorted(Comparator.comparing(fields -> fields.getOrDefault("companyId", "")))
        .forEach(
            fields ->
                out()
                    .printf(
                        "  %-32s %3s entries  %s%n",
                        PlainText.of(fields.getOrDefault("companyId", "")),
                        fields.get("entryCount"),
                        fields.entrySet().stream()
                            .filter(field -> field.getKey().startsWith("totals."))
                            .map(
                                total ->
                                    total.getKey().substring("totals.".length())
                                        + " "
                                        + total.getValue())
                            .collect(Collectors.joining(", "))));
    out().println();
  }
}
