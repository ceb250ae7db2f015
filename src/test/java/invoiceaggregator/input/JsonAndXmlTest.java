package invoiceaggregator.input;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonAndXmlTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "[{'companyId':'A','amount':1.234},{'companyId':'B','invoiceId':7,'amount':'2.50'}]",
        "{'companyId':'A','amount':1.234}\n\n{'amount':2.5,'invoiceId':'7','companyId':'B'}\n",
        "{'errors':[],'company':'Us','total':9,'data':{'rows':[{'vendor':'A','value':1.234},{'vendor':'B','value':25e-1,'id':7}]}}",
        "[{'supplier':{'id':9,'name':'A'},'total':1.234,'tax':{'amount':5},'lines':[{'amount':1}]},{'supplier':{'name':'B'},'total':2.5,'number':7}]",
        "<all><head><by>x</by></head><row><supplier>A</supplier><amount>1.234</amount></row><row no='1' id='7'><supplier><![CDATA[B]]></supplier><amount>2.50</amount></row></all>",
        "<e:all xmlns:e='urn:x'><e:month><e:row vendor='A' amount='1.234'/><e:row vendor='B' ref='7' amount='2.50'/></e:month></e:all>"
      })
  void findsTheEntries(String document) {
    assertThat(Read.of(document.replace('\'', '"')).lines()).containsExactly("A 1.234", "B 7 2.50");
  }

  private static Read read(String document) {
    return Read.of(document.replace('\'', '"'));
  }

  @Test
  void aSingleObjectIsOneEntryWithItsNestedValuesFlattened() {
    Read read =
        read(
            "{'lines':[{'amount':1},{'amount':2}],'was':{'companyId':'Z','amount':9},'companyId':'A','amount':12345678901234567.89,'tags':['x','y'],'note':'a\\u0000\\ud800'}");
    assertThat(read.lines()).containsExactly("A 12345678901234567.89");
    assertThat(read.entry(0).attributes().toMap())
        .isEqualTo(
            Map.of(
                "lines.amount",
                "1; 2",
                "was.companyId",
                "Z",
                "was.amount",
                "9",
                "tags",
                "x; y",
                "note",
                "a\uFFFD"));
  }

  @Test
  void anXmlListOfOneHasTheSameNamesAsALongerOne() {
    Read read =
        read(
            "<all><row><supplier>A</supplier><amount currency='EUR'>1</amount><lineNo>3</lineNo></row></all>");
    assertThat(read.lines()).containsExactly("A 1.00 EUR");
    assertThat(read.entry(0).attributes().toMap()).isEqualTo(Map.of("lineNo", "3"));
  }

  @Test
  void theDocumentsCurrencyAppliesToItsEntries() {
    assertThat(read("{'rows':[{'companyId':'A','amount':1}],'currency':'EUR'}").lines())
        .containsExactly("A 1.00 EUR");
  }

  @Test
  void badRecordsAreRejectedOneByOne() {
    Read read =
        read(
            "[{'companyId':'A','amount':1},\nnull,\n{'companyId':'B','amount':1,'amount':2},\n{'companyId':'C','amount':1e999999999}]");
    assertThat(read.lines()).containsExactly("A 1.00", "!", "! B", "! C");
    assertThat(read.entries())
        .extracting(entry -> entry.source().line())
        .containsExactly(1, 2, 3, 4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"[]", "{'count':0,'invoices':[]}", "<invoices>\n</invoices>"})
  void anEmptyListHasNoEntries(String document) {
    assertThat(read(document).entries()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      [{"companyId":"A","amount":1},{"companyId":"B","amo        | cut off
      <all><row><supplier>A</supplier><amount>1</amount></row>   | cut off
      {"rows":[{"who":"A","amount":1}]}                          | The columns are "who", "amount"
      {"tags":[],"payer":"A","price of it":5}                    | columns.company-id
      {"a":[{"vendor":"A","total":1}],"b":[{"vendor":"A","total":1}]} | both "a" and "b"
      """)
  void rejectsTheBatch(String document, String cause) {
    assertThat(Read.rejection(document)).contains(cause);
  }

  @Test
  void resolvesNoEntityOrDtd(@TempDir Path folder) throws IOException {
    Path secret = Files.writeString(folder.resolve("secret"), "hidden");
    String rows = "<all><row><supplier>%s</supplier><amount>1</amount></row></all>";
    assertThat(
            Read.rejection(
                "<!DOCTYPE all [<!ENTITY x SYSTEM '"
                    + secret.toUri()
                    + "'>]>"
                    + rows.formatted("&x;")))
        .contains("entity")
        .doesNotContain("hidden");
    assertThat(
            Read.of("<!DOCTYPE all SYSTEM '" + secret.toUri() + "'>" + rows.formatted("A")).lines())
        .containsExactly("A 1.00");
  }
}
