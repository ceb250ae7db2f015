package invoiceaggregator.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import invoiceaggregator.model.PlainText;
import invoiceaggregator.model.Times;

/**
 * Logs a line per event to standard error. It is code, since reading XML would slow every command
 * down; {@code -Dlogback.configurationFile} replaces it.
 */
public final class LogSetup extends ContextAwareBase implements Configurator {
  @Override
  public ExecutionStatus configure(LoggerContext logs) {
    if (System.getProperty("logback.configurationFile") != null) {
      return ExecutionStatus.INVOKE_NEXT_IF_ANY;
    }
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setContext(logs);
    encoder.setCharset(UTF_8);
    encoder.setLayout(new Line());
    ConsoleAppender<ILoggingEvent> appender = new ConsoleAppender<>();
    appender.setContext(logs);
    appender.setTarget("System.err");
    appender.setEncoder(encoder);
    appender.start();
    logs.getLogger("ROOT").addAppender(appender);
    logs.getLogger("ROOT").setLevel(Level.WARN);
    logs.getLogger("invoiceaggregator").setLevel(Level.INFO);
    // We report the store's faults ourselves, once and without a stack trace.
    logs.getLogger("com.zaxxer.hikari").setLevel(Level.OFF);
    logs.getLogger("org.flywaydb").setLevel(Level.OFF);
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  private static final class Line extends LayoutBase<ILoggingEvent> {
    @Override
    public String doLayout(ILoggingEvent event) {
      String trace =
          event.getThrowableProxy() == null
              ? ""
              : ThrowableProxyUtil.asString(event.getThrowableProxy());
      StringBuilder line = new StringBuilder(Times.text(event.getTimeStamp()));
      line.append(' ').append(event.getLevel()).append(' ');
      line.append(PlainText.of(event.getFormattedMessage())).append('\n');
      trace.lines().forEach(at -> line.append("  ").append(PlainText.of(at.strip())).append('\n'));
      return line.toString();
    }
  }
}
