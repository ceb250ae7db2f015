package invoiceaggregator.console;

import java.util.Properties;
import org.apache.camel.CamelContext;
import org.apache.camel.ManagementStatisticsLevel;
import org.apache.camel.builder.AggregationStrategies;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;

/** A small Camel context with JMX on, and a secret in each place where one could leak. */
final class SampleRoutes extends RouteBuilder {
  static final String SECRET = "s3cr3t";

  static CamelContext start(ManagementStatisticsLevel level) throws Exception {
    var camel = new DefaultCamelContext(false);
    camel.getCamelContextExtension().setName("sample");
    camel.build();
    camel.getManagementStrategy().getManagementAgent().setStatisticsLevel(level);
    var settings = new Properties();
    settings.put("sink.url", "http://127.0.0.1/hooks/" + SECRET + "?sig=" + SECRET);
    settings.put("sink.signature", SECRET);
    camel.getPropertiesComponent().setInitialProperties(settings);
    camel.getGlobalOptions().put("signature", SECRET);
    camel.addRoutes(new SampleRoutes());
    camel.start();
    return camel;
  }

  @Override
  public void configure() {
    from("direct:entries")
        .routeId("collect")
        .split(body().tokenize(","))
        .id("each-entry")
        .aggregate(body(), AggregationStrategies.useLatest())
        .completionTimeout(3_600_000)
        .id("by-company")
        .to("log:sealed");

    // Nothing is ever sent along this route.
    from("direct:deliveries")
        .routeId("deliver")
        .setHeader("Signature", constant("{{sink.signature}}"))
        .setHeader("Authorization", constant("Bearer " + SECRET))
        .to("{{sink.url}}")
        .toD("{{sink.url}}")
        .to("http://me:" + SECRET + "@127.0.0.1/")
        .to("http://127.0.0.1/" + SECRET + "?code=" + SECRET);

    // Cannot start, since its directory is missing.
    from("file:target/missing?fileName={{sink.signature}}&autoCreate=false&startingDirectoryMustExist=true")
        .routeId("broken")
        .autoStartup(false)
        .to("log:never");
  }
}
