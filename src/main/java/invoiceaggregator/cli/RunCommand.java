package invoiceaggregator.cli;

import invoiceaggregator.app.Launch;
import invoiceaggregator.app.RunOnce;
import invoiceaggregator.app.Service;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "run", description = "Runs the service. SIGTERM stops it; open groups stay open.")
final class RunCommand extends HomeCommand {
  @Option(
      names = "--once",
      description = "Reads what is waiting, seals every group, delivers, and exits.")
  boolean once;

  @Option(
      names = "--routes",
      paramLabel = "DIR",
      description =
          "Route files that replace shipped ones of the same name, or are added. Default: routes/ in the home.")
  @Nullable Path routes;

  @Override
  public Integer call() throws IOException, InterruptedException {
    JvmTuning.begin();
    try (Termination termination = new Termination(Launch.of(settings(), routes, once));
        Service service = termination.start()) {
      return once ? statusOf(RunOnce.finish(service)) : termination.await();
    }
  }

  static int statusOf(RunOnce.Outcome outcome) {
    return switch (outcome) {
      case DONE -> Exit.FINE;
      case NEEDS_A_PERSON -> Exit.NEEDS_A_PERSON;
      case UNFINISHED -> Exit.FAILED;
    };
  }
}
