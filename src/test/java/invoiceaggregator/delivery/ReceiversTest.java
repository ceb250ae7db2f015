package invoiceaggregator.delivery;

import static invoiceaggregator.testing.Home.await;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Examples;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Outbox.Aggregate;
import invoiceaggregator.testing.Receiver;
import invoiceaggregator.testing.Receiver.Answer;
import invoiceaggregator.testing.Receiver.Request;
import invoiceaggregator.testing.Stored;
import java.io.ByteArrayInputStream;
import java.net.http.HttpHeaders;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;

/** The example routes for receivers that want another document. */
class ReceiversTest {
  private static final String AWKWARD = "</Text> & \"ü\" \\ ]]> ${body} {{invoices.home}}\n😀";
  private static final String ROWS =
      "companyId,invoiceId,amount,currency,description\n"
          + "R&D <1>,\"A\"\"1\",12345678901234567.10,EUR,\""
          + AWKWARD.replace("\"", "\"\"")
          + "\"\n"
          + "R&D <1>,B,0.20,EUR,bell\u0007!\n";

  @TempDir Path folder;
  @AutoClose final Receiver receiver = Receiver.start();

  private Home home() {
    return new Home(folder, Database.SQLITE).set("delivery.http.url", receiver.url());
  }

  @Test
  void anotherJsonShapeKeepsTextAndMoneyAndIsSigned() throws Exception {
    String secret = "whsec_" + Base64.getEncoder().encodeToString(new byte[24]);
    try (Home home = home().set("delivery.http.secret", secret)) {
      Examples.copy(home, "other-json.camel.yaml", "deliver-http.camel.yaml");
      Examples.copy(home, "other-json.xsl", "other-json.xsl");
      Aggregate aggregate = home.start().read("a.csv", ROWS).flush().aggregates().get(0);

      Request sent = receiver.requests().get(0);
      assertThat(sent.json().get("reference").asText()).isEqualTo(aggregate.aggregateId());
      assertThat(sent.json().at("/vendor/code").asText()).isEqualTo("R&D <1>");
      assertThat(sent.json().at("/lines/0/document").asText()).isEqualTo("A\"1");
      assertThat(sent.json().at("/lines/0/text").asText()).isEqualTo(AWKWARD);
      assertThat(sent.text()).contains("\"gross\":12345678901234567.10,", "\"gross\":0.20,");
      new Webhook(secret)
          .verify(sent.text(), HttpHeaders.of(sent.headers(), (name, value) -> true));
    }
  }

  private static Answer envelope(int status, String body) {
    return Answer.status(status)
        .withHeader("Content-Type", "text/xml")
        .withBody(
            "<s:Envelope xmlns:s='http://schemas.xmlsoap.org/soap/envelope/'><s:Body>"
                + body
                + "</s:Body></s:Envelope>");
  }

  private static Answer fault(int status, String code) {
    return envelope(
        status,
        "<s:Fault><faultcode>s:"
            + code
            + "</faultcode><faultstring>Period closed</faultstring></s:Fault>");
  }

  private Home soap() {
    Home home = home();
    Examples.copy(home, "soap.camel.yaml", "deliver-http.camel.yaml");
    Examples.copy(home, "soap.xsl", "soap.xsl");
    return home;
  }

  @Test
  void soapIsDeliveredOnlyByAnEnvelopeWithoutAFault() throws Exception {
    List<Answer> answers =
        List.of(
            fault(200, "Server"),
            fault(500, "Server"),
            Answer.status(200).withBody("<html>Log in</html>"),
            Answer.status(200).withBody("Log in"),
            Answer.status(500),
            Answer.status(503).withBody("Busy"),
            envelope(200, "<Done/>"),
            Answer.status(202));
    receiver.handle(sent -> answers.get(receiver.requests().size()));
    try (Home home = soap().start().read("a.csv", ROWS)) {
      home.command("flush");
      await()
          .until(
              () ->
                  home.advance(Duration.ofSeconds(10)).status().deliveries().get("http").delivered()
                      == 1);
      assertThat(receiver.requests()).hasSize(7);
      assertThat(Stored.answers(home))
          .contains("SOAP fault s:Server: Period closed", "not a SOAP envelope", "Busy");

      home.read("b.csv", "companyId,invoiceId,amount\nC2,1,1\n").flush();
      assertThat(receiver.requests()).hasSize(8);
    }
    Request sent = receiver.requests().get(6);
    assertThat(sent.body()).isEqualTo(receiver.requests().get(0).body());
    assertThat(sent.header("Content-Type")).startsWith("text/xml");
    assertThat(sent.header("SOAPAction")).isEqualTo("\"urn:example:ledger/PostInvoices\"");
    Document xml =
        DocumentBuilderFactory.newDefaultNSInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(sent.body()));
    assertThat(xml.getElementsByTagName("Company").item(0).getTextContent()).isEqualTo("R&D <1>");
    assertThat(xml.getElementsByTagName("Total").item(0).getTextContent())
        .isEqualTo("12345678901234567.30");
    assertThat(
            xml.getElementsByTagName("Invoice")
                .item(0)
                .getAttributes()
                .getNamedItem("number")
                .getNodeValue())
        .isEqualTo("A\"1");
    assertThat(xml.getElementsByTagName("Text").item(0).getTextContent()).isEqualTo(AWKWARD);
    assertThat(xml.getElementsByTagName("Text").item(1).getTextContent()).isEqualTo("bell\uFFFD!");
  }

  @Test
  void aSoapClientFaultInsideA200BlocksTheDelivery() {
    receiver.answer(fault(200, "Client"));
    try (Home home = soap().start().read("a.csv", ROWS)) {
      home.command("flush");

      await()
          .until(
              () ->
                  home.advance(Duration.ofSeconds(10)).status().deliveries().get("http").blocked()
                      == 1);

      assertThat(receiver.requests()).hasSize(5);
    }
  }
}
