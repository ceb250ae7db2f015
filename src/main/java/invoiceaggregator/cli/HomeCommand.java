package invoiceaggregator.cli;

import invoiceaggregator.app.Settings;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A command with the options that all share. {@code call} returns an {@link Exit} status. */
abstract class HomeCommand implements Callable<Integer> {
  @Option(
      names = "--home",
      paramLabel = "DIR",
      order = 100,
      description = "The folder with inbox/, outbox/ and data/. Default: the current one.")
  @Nullable Path home;

  @Option(
      names = "--config",
      paramLabel = "FILE",
      order = 101,
      description = "The settings file. Default: config/application.properties in the home.")
  @Nullable Path config;

  @Option(
      names = "--set",
      paramLabel = "KEY=VALUE",
      order = 102,
      description = "A setting, which overrides every other source.")
  Map<String, String> set = new LinkedHashMap<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      order = 103,
      description = "Shows this help.")
  boolean help;

  @Spec
  @SuppressWarnings("NullAway.Init") // picocli sets it.
  CommandSpec spec;

  Settings settings() {
    return Settings.load(home == null ? Path.of("") : home, config, System.getenv(), set);
  }

  /** Standard output, in UTF-8. It is flushed when the command ends. */
  PrintWriter out() {
    return spec.commandLine().getOut();
  }
}
