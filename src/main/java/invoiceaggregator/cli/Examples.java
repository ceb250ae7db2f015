package invoiceaggregator.cli;

import picocli.CommandLine;

/** The examples that end each command's help. */
final class Examples {
  static final String ALL =
      """
      run --home /srv/invoices
      run --once --set invoices.input.currency=GBP
      demo
      demo --stay
      init --home /srv/invoices
      check december.csv
      check kreditoren.csv --entries --set invoices.input.decimal-separator=comma
      status --json
      reconcile
      reconcile --batch december.csv
      report --from 2026-12-01 --to 2026-12-31
      report --from 2027-01-02 --to 2027-01-02 --by received
      search --company Acme --invoice A-1
      search --state held --csv
      trace E12-345
      trace december.csv
      release E12-345 --reason "A further line"
      release --replace --batch B12 --reason "Corrected amounts"
      dismiss E12-345 E12-346 --reason "Sent twice"
      withdraw december.csv --reason "Wrong month"
      retry
      retry --sink http --reason "The receiver is fixed"
      redeliver 6f1d2c3b-9a4e-47d0-0000-000c00000159 --sink http
      reprocess december.csv --reason "The columns are set now"
      flush
      flush --company Acme
      pause
      pause --deliveries
      resume
      purge --set invoices.retention.details=90d
      backup /backups/invoices-2027-01-02.db
      completion > ~/.local/share/bash-completion/completions/invoice-aggregator
      """;

  private Examples() {}

  static void addTo(CommandLine command) {
    command
        .getCommandSpec()
        .usageMessage()
        .footerHeading("%nExamples:%n")
        .footer(
            ALL.lines()
                .filter(line -> (line + " ").startsWith(command.getCommandName() + " "))
                .map(line -> "  invoice-aggregator " + line)
                .toArray(String[]::new));
  }
}
