package invoiceaggregator.cli;

import invoiceaggregator.operations.Document;
import invoiceaggregator.operations.Withdrawal;
import invoiceaggregator.store.Store;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
    name = "withdraw",
    description = "Takes back a wrong batch, so that a right one can follow.")
final class WithdrawCommand extends RepairCommand {
  @Parameters(paramLabel = "BATCH", description = "Its id or file name.")
  String batch = "";

  @Override
  int call(Store store) {
    Document result = new Withdrawal(store, signature()).withdraw(batch);
    report(result);
    return result.text("held").equals("0") ? Exit.FINE : Exit.NEEDS_A_PERSON;
  }
}
