package invoiceaggregator.cli;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class JvmTuningTest {
  /** The JVM answers a wrong file with text, not with an exception. */
  @Test
  void theJvmAcceptsTheCompilerDirectives() throws Exception {
    assertThat(JvmTuning.directTheCompiler()).asString().startsWith("2 compiler directives added");
  }
}
