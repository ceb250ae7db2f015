package invoiceaggregator.cli;

import static org.assertj.core.api.Assertions.assertThat;

import invoiceaggregator.testing.Programs;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HelpTest {
  @Test
  void everyCommandsHelpHasAnExample() {
    assertThat(Cli.whole().getSubcommands().keySet())
        .isNotEmpty()
        .allSatisfy(
            name ->
                assertThat(output(name, "--help"))
                    .contains("Examples:\n  invoice-aggregator " + name));
  }

  @Test
  void everyExampleIsARightCall() {
    Examples.ALL
        .lines()
        .map(line -> line.replaceAll("\"[^\"]*\"", "text").replaceFirst(" > .*", "").split(" "))
        .forEach(words -> assertThat(Cli.whole().parseArgs(words).hasSubcommand()).isTrue());
  }

  @Test
  void bashCompletesCommandsAndOptions(@TempDir Path folder) throws IOException {
    Path script = Files.writeString(folder.resolve("completion"), output("completion"));
    assertThat(complete(script, "wi")).containsExactly("withdraw");
    assertThat(complete(script, "run --on")).containsExactly("--once");
  }

  private static List<String> complete(Path script, String typed) {
    String ask =
        """
        source "$0"
        COMP_LINE="invoice-aggregator $1" COMP_WORDS=($COMP_LINE) COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _complete_invoice-aggregator 2>/dev/null
        echo "${COMPREPLY[@]}"
        """;
    return Programs.run(List.of("bash", "-c", ask, script.toString(), typed)).lines().toList();
  }

  private static String output(String... arguments) {
    StringWriter out = new StringWriter();
    assertThat(Cli.execute(new PrintWriter(out), new PrintWriter(out), arguments)).isZero();
    return out.toString();
  }
}
