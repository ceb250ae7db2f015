package invoiceaggregator.cli;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.LoggerFactory;

/** What a jar cannot ask for on the command line. It changes speed only, so failing is no fault. */
final class JvmTuning {
  private JvmTuning() {}

  /** Tunes the JVM while the service starts. */
  static void begin() {
    Thread thread = new Thread(JvmTuning::apply, "Tuning the JVM");
    thread.setDaemon(true);
    thread.start();
  }

  private static void apply() {
    try {
      keepTheHeap();
      directTheCompiler();
    } catch (IOException | JMException | RuntimeException | LinkageError e) {
      LoggerFactory.getLogger(JvmTuning.class).debug("The JVM is not tuned", e);
    }
  }

  /** A heap that shrinks during start-up takes many collections to fit a slice again. */
  private static void keepTheHeap() {
    var hotSpot = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    if (hotSpot.getVMOption("MaxHeapFreeRatio").getOrigin() == VMOption.Origin.DEFAULT) {
      hotSpot.setVMOption("MaxHeapFreeRatio", "100");
    }
  }

  /**
   * On a small machine the optimising compiler would take a whole core for the first half minute.
   * Returns the JVM's answer.
   */
  static Object directTheCompiler() throws IOException, JMException {
    Path file = Files.createTempFile("invoice-aggregator-", ".json");
    try (InputStream in = JvmTuning.class.getResourceAsStream("/compiler-directives.json")) {
      Files.write(file, Objects.requireNonNull(in).readAllBytes());
      return ManagementFactory.getPlatformMBeanServer()
          .invoke(
              new ObjectName("com.sun.management:type=DiagnosticCommand"),
              "compilerDirectivesAdd",
              new Object[] {new String[] {"\"" + file + "\""}},
              new String[] {String[].class.getName()});
    } finally {
      Files.delete(file);
    }
  }
}
