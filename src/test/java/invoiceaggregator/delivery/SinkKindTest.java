package invoiceaggregator.delivery;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.junit.jupiter.api.Test;

/** Files are published after their route has ended only where no step can tell. */
class SinkKindTest {
  @Test
  void theShippedRouteWritesItsFilesInGroups() throws Exception {
    assertThat(kindOf(shipped())).isEqualTo(Sink.Kind.FILES);
  }

  @Test
  void aStepAfterPublishingMustFindItsFile() throws Exception {
    assertThat(kindOf(shipped() + "        - log: published\n")).isEqualTo(Sink.Kind.DOCUMENTS);
  }

  @Test
  void aggregatesThatMayShareAFileNameAreNotWrittenTogether() throws Exception {
    assertThat(kindOf(shipped().replace("header.aggregateId", "header.companyId")))
        .isEqualTo(Sink.Kind.DOCUMENTS);
  }

  private static String shipped() throws IOException {
    return Files.readString(Path.of("routes/deliver-file.camel.yaml"));
  }

  private static Sink.Kind kindOf(String yaml) throws Exception {
    try (DefaultCamelContext camel = new DefaultCamelContext()) {
      PluginHelper.getRoutesLoader(camel).loadRoutes(ResourceHelper.fromString("sink.yaml", yaml));
      return Sink.Kind.of(camel.getRouteDefinitions().get(0));
    }
  }
}
