package invoiceaggregator.console;

import static invoiceaggregator.console.SampleRoutes.SECRET;
import static invoiceaggregator.console.Site.ADMIN;
import static invoiceaggregator.console.Site.AUDITOR;
import static invoiceaggregator.console.Site.basic;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import invoiceaggregator.console.ConsoleSettings.User;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.management.ObjectName;
import org.apache.camel.CamelContext;
import org.apache.camel.ManagementStatisticsLevel;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class JolokiaTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String CONTEXT = mbean("context", "sample");
  private static final String ROUTE = mbean("routes", "collect");

  @AutoClose private static CamelContext camel;
  @AutoClose private static HikariDataSource pool;
  @AutoClose private static Site site;

  @BeforeAll
  static void start() throws Exception {
    camel = SampleRoutes.start(ManagementStatisticsLevel.Default);
    var config = new HikariConfig();
    config.setJdbcUrl("jdbc:sqlite::memory:");
    config.setPoolName("sample");
    config.setPassword(SECRET);
    config.setRegisterMbeans(true);
    pool = new HikariDataSource(config);
    site = new Site();
  }

  private static String mbean(String type, String name) {
    return "org.apache.camel:context=sample,type=%s,name=\"%s\"".formatted(type, name);
  }

  private static JsonNode ask(User user, Map<String, ?> request) throws Exception {
    String path =
        "/hawtio/jolokia?ignoreErrors=true&includeRequest=false&includeStackTrace=true&serializeException=true";
    return JSON.readTree(
        site.send("POST", path, JSON.writeValueAsString(request), basic(user)).body());
  }

  private static JsonNode exec(User user, String mbean, String operation, Object... arguments)
      throws Exception {
    return ask(
        user,
        Map.of("type", "exec", "mbean", mbean, "operation", operation, "arguments", arguments));
  }

  private static JsonNode read(String mbean) throws Exception {
    return ask(ADMIN, Map.of("type", "read", "mbean", mbean));
  }

  private static int status(JsonNode answer) {
    return answer.path("status").asInt();
  }

  private static boolean running() {
    return camel.getRouteController().getRouteStatus("collect").isStarted();
  }

  @Test
  void anOperatorStopsAndStartsARoute() throws Exception {
    assertThat(status(exec(ADMIN, ROUTE, "stop()"))).isEqualTo(200);
    assertThat(running()).isFalse();
    assertThat(read(ROUTE).at("/value/State").asText()).isEqualTo("Stopped");
    assertThat(status(exec(ADMIN, ROUTE, "start()"))).isEqualTo(200);
    assertThat(running()).isTrue();
  }

  @Test
  void aReadOnlyUserLooksButCannotStopOrStart() throws Exception {
    assertThat(exec(AUDITOR, CONTEXT, "dumpRoutesAsXml()").path("value").asText())
        .contains("<aggregate");
    assertThat(status(exec(AUDITOR, ROUTE, "stop()"))).isEqualTo(403);
    assertThat(status(exec(AUDITOR, ROUTE, "start()"))).isEqualTo(403);
    assertThat(running()).isTrue();
  }

  @Test
  void getReadsButCallsNothing() throws Exception {
    String route = ROUTE.replace("\"", "%22");
    assertThat(site.get("/hawtio/jolokia/read/" + route + "/State", basic(ADMIN)).body())
        .contains("Started");
    for (String path : List.of("/exec/" + route + "/stop()", "?p=/exec/" + route + "/stop()")) {
      assertThat(status(JSON.readTree(site.get("/hawtio/jolokia" + path, basic(ADMIN)).body())))
          .isEqualTo(403);
    }
    assertThat(running()).isTrue();
  }

  @Test
  void everyOperationInTheJvmIsRefusedButTheseFew() throws Exception {
    var jmx = ManagementFactory.getPlatformMBeanServer();
    var policy = JolokiaPolicy.of(ADMIN);
    var allowed = new ArrayList<String>();
    for (ObjectName name : jmx.queryNames(null, null)) {
      for (var operation : jmx.getMBeanInfo(name).getOperations()) {
        var types = List.of(operation.getSignature()).stream().map(p -> p.getType()).toList();
        String signature = operation.getName() + "(" + String.join(",", types) + ")";
        if (policy.isOperationAllowed(name, signature)
            || policy.isOperationAllowed(name, operation.getName())) {
          allowed.add(signature);
        }
      }
    }
    assertThat(allowed)
        .containsOnly(
            "start()",
            "stop()",
            "browse()",
            "isUpdateRouteEnabled()",
            "dumpRoutesAsXml()",
            "dumpRoutesStatsAsXml(boolean,boolean)",
            "dumpRouteStatsAsXml(boolean,boolean)",
            "dumpAllThreads(boolean,boolean)");
  }

  @Test
  void nothingLoadsCodeAddsRoutesSendsMessagesOrDumpsTheHeap() throws Exception {
    for (String[] call :
        new String[][] {
          {"com.sun.management:type=DiagnosticCommand", "jvmtiAgentLoad"},
          {"com.sun.management:type=DiagnosticCommand", "vmSystemProperties"},
          {"com.sun.management:type=HotSpotDiagnostic", "dumpHeap"},
          {ROUTE, "updateRouteFromXml"},
          {ROUTE, "remove()"},
          {CONTEXT, "sendStringBody"},
          {CONTEXT, "createEndpoint"},
          {CONTEXT, "stop()"},
          {CONTEXT, "dumpRoutesAsXml(boolean)"}
        }) {
      assertThat(status(exec(ADMIN, call[0], call[1]))).as(call[1]).isEqualTo(403);
    }
    assertThat(
            status(
                ask(
                    ADMIN,
                    Map.of(
                        "type", "write", "mbean", ROUTE, "attribute", "Tracing", "value", true))))
        .isEqualTo(403);
    assertThat(status(ask(ADMIN, Map.of("type", "notification", "command", "register"))))
        .isEqualTo(403);
  }

  @Test
  void noListAttributeOrDumpShowsASecret() throws Exception {
    var answers = new ArrayList<JsonNode>();
    System.setProperty("sample.password", SECRET);
    try {
      var names = ManagementFactory.getPlatformMBeanServer().queryNames(null, null);
      assertThat(names.toString()).as("what JMX itself shows").contains(SECRET);
      for (ObjectName name : names) {
        answers.add(read(name.toString()));
      }
      answers.add(
          ask(
              ADMIN,
              Map.of(
                  "type",
                  "read",
                  "mbean",
                  "java.lang:type=Runtime",
                  "attribute",
                  "SystemProperties")));
    } finally {
      System.clearProperty("sample.password");
    }
    answers.add(ask(ADMIN, Map.of("type", "list")));
    answers.add(ask(ADMIN, Map.of("type", "list", "path", "org.apache.camel")));
    answers.add(ask(ADMIN, Map.of("type", "search", "mbean", "*:*")));
    answers.add(read("org.apache.camel:*"));
    String poolConfig = "com.zaxxer.hikari:type=PoolConfig (" + pool.getPoolName() + ")";
    assertThat(status(read(poolConfig))).isEqualTo(403);
    answers.add(ask(ADMIN, Map.of("type", "read", "mbean", "*:*", "attribute", "NoSuch")));
    answers.add(exec(ADMIN, CONTEXT, "dumpRoutesAsXml()"));
    answers.add(exec(ADMIN, CONTEXT, "dumpRoutesStatsAsXml", true, true));
    answers.add(exec(ADMIN, mbean("routes", "deliver"), "dumpRouteStatsAsXml", true, true));
    answers.add(
        exec(ADMIN, "java.lang:type=Threading", "dumpAllThreads(boolean,boolean)", true, true));

    for (JsonNode answer : answers) {
      assertThat(answer.toString()).doesNotContain(SECRET, "sun.java.command");
    }
    assertThat(answers.toString())
        .contains("{{sink.url}}", "java.version", "ActiveConnections", "direct://entries")
        .doesNotContain("PoolConfig");
    assertThat(read("java.lang:type=Runtime").at("/value/InputArguments").toString())
        .isEqualTo("[\"(hidden)\"]");
  }

  @Test
  void aFailedStartKeepsItsCauseForTheLog() throws Exception {
    String broken = mbean("routes", "broken");
    assertThat(exec(ADMIN, broken, "start()").toString())
        .contains("log has the cause")
        .doesNotContain("missing");
    assertThat(read(broken).at("/value/LastError").asText()).isEqualTo("(hidden)");
  }

  @Test
  void badRequestsAreRefused() throws Exception {
    assertThat(
            status(JSON.readTree(site.send("POST", "/hawtio/jolokia", "{]", basic(ADMIN)).body())))
        .isEqualTo(400);
    assertThat(
            site.send("POST", "/hawtio/jolokia", " ".repeat((1 << 20) + 1), basic(ADMIN))
                .statusCode())
        .isEqualTo(413);
  }
}
