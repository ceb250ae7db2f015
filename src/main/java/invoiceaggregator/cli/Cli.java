package invoiceaggregator.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.model.Faults;
import invoiceaggregator.model.PlainText;
import invoiceaggregator.model.SettingException;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The program's entry point. */
@Command(
    name = "invoice-aggregator",
    description =
        "Collects invoice entries per company, counts each once, and delivers the aggregates.",
    mixinStandardHelpOptions = true,
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {
      "  invoice-aggregator demo",
      "  invoice-aggregator check december.csv",
      "  invoice-aggregator run --home /srv/invoices --set invoices.input.currency=EUR",
      "  invoice-aggregator search --invoice A-1",
      "",
      "Exit status: 0 fine, 1 failed, 2 wrong call or setting, 3 something was rejected or held."
    })
public final class Cli {
  private static final List<Class<?>> COMMANDS =
      List.of(
          RunCommand.class,
          DemoCommand.class,
          InitCommand.class,
          CheckCommand.class,
          StatusCommand.class,
          ReconcileCommand.class,
          ReportCommand.class,
          SearchCommand.class,
          TraceCommand.class,
          ReleaseCommand.class,
          DismissCommand.class,
          WithdrawCommand.class,
          RetryCommand.class,
          RedeliverCommand.class,
          ReprocessCommand.class,
          FlushCommand.class,
          PauseCommand.class,
          ResumeCommand.class,
          PurgeCommand.class,
          BackupCommand.class,
          CompletionCommand.class);

  private Cli() {}

  public static void main(String[] args) throws IOException {
    System.exit(
        execute(
            new PrintWriter(System.out, false, UTF_8),
            new PrintWriter(System.err, true, UTF_8),
            Arguments.ofThisProcess(args)));
  }

  /** Runs one command and returns its exit status. */
  public static int execute(PrintWriter out, PrintWriter err, String... args) {
    // Describing every command to picocli would take longer than most commands do.
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(
                type -> args.length > 0 && type.getAnnotation(Command.class).name().equals(args[0]))
            .toList();
    CommandLine cli = describe(named.isEmpty() ? COMMANDS : named);
    String version = Cli.class.getPackage().getImplementationVersion();
    cli.getCommandSpec()
        .version("invoice-aggregator " + Objects.toString(version, "(not packaged)"));
    cli.setOut(out).setErr(err).setExpandAtFiles(false).setUsageHelpWidth(100);
    cli.setExecutionExceptionHandler((fault, command, parsed) -> report(fault, err));
    int status = cli.execute(args);
    out.flush();
    return status;
  }

  /** The command line with every command. */
  static CommandLine whole() {
    return describe(COMMANDS);
  }

  private static CommandLine describe(List<Class<?>> commands) {
    CommandLine cli = new CommandLine(new Cli());
    commands.forEach(cli::addSubcommand);
    cli.getSubcommands().values().forEach(Examples::addTo);
    return cli.registerConverter(Path.class, Arguments::path);
  }

  private static int report(Exception fault, PrintWriter err) {
    SettingException wrong = Faults.find(fault, SettingException.class);
    if (wrong != null) {
      err.println(PlainText.of(String.valueOf(wrong.getMessage())));
      return Exit.WRONG_CALL;
    }
    if (Faults.isExpected(fault)) {
      err.println("Failed: " + Faults.describe(fault));
    } else {
      fault.printStackTrace(err);
    }
    return Exit.FAILED;
  }
}
