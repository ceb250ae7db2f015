package invoiceaggregator.input;

import static invoiceaggregator.input.Packed.gzip;
import static invoiceaggregator.input.Packed.row;
import static invoiceaggregator.input.Packed.zip;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;

class ArchivesTest {
  private static final String CSV = "Supplier,Ref,Amount\nA,1,5\n";

  @Test
  void readsEveryFormatInAZip() {
    Read read =
        Read.of(
            gzip(
                zip(
                    "../up/a.csv",
                    CSV,
                    "__MACOSX/._a.csv",
                    "\0\5\26\7",
                    "README.txt",
                    "Our invoices, as promised.\n",
                    "b.gz",
                    gzip("{\"companyId\":\"B\",\"amount\":6}"),
                    "c.xlsx",
                    Packed.xlsx(row("Supplier", "Amount") + row("C", 7)),
                    "d.xml",
                    EInvoiceTest.cii("380"))));
    assertThat(read.entries())
        .extracting(entry -> entry.source().part() + " " + entry.amount())
        .containsExactly("../up/a.csv 5.00", "b.gz 6.00", "c.xlsx/S1 7.00", "d.xml 1.25");
    assertThat(read.survey().format()).isEqualTo("csv, json, xlsx, cii");
    assertThat(read.warnings()).contains("(README.txt): not read");
  }

  @Test
  void eachFileKeepsItsOwnSeparatorOrBorrowsTheOthers() {
    String file = "Supplier;Amount\nA;1.500\nB;%s\n";
    assertThat(Read.of(zip("de", file.formatted("0,50"), "uk", file.formatted("0.50"))).lines())
        .containsExactly("A 1500.00", "B 0.50", "A 1.50", "B 0.50");
    assertThat(Read.of(zip("open", file.formatted("2"), "de", file.formatted("0,50"))).lines())
        .startsWith("A 1500.00");
  }

  @Test
  void aFileThatCannotBeReadRejectsTheWholeArchive() {
    assertThat(Read.rejection(zip("a.csv", CSV, "b.csv", "Who,Amount\nB,6\n")))
        .startsWith("in (b.csv), line 1");
    assertThat(Read.rejection(zip("a.csv", CSV, "b.pdf", "%PDF-1.7")))
        .startsWith("in (b.pdf): this is a PDF");
  }

  @Test
  void readsAllMembersOfAConcatenatedGzip() throws IOException {
    ByteArrayOutputStream both = new ByteArrayOutputStream();
    both.write(gzip(CSV));
    both.write(gzip("B,2,6\n"));
    assertThat(Read.of(both.toByteArray()).entries()).hasSize(2);
  }

  @Test
  void aCutOffArchiveIsRejected() {
    for (byte[] whole : List.of(gzip(CSV), zip("a.csv", CSV))) {
      for (int length = 4; length < whole.length; length++) {
        assertThat(Read.rejection(Arrays.copyOf(whole, length))).contains("damaged or cut off");
      }
    }
  }

  @Test
  void aChangedDigitFailsTheChecksum() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes)) {
      out.setLevel(0);
      out.putNextEntry(new ZipEntry("a.csv"));
      out.write(Packed.bytes(CSV));
    }
    String changed = bytes.toString(StandardCharsets.ISO_8859_1).replace("A,1,5", "A,1,6");
    assertThat(Read.rejection(changed.getBytes(StandardCharsets.ISO_8859_1))).contains("checksum");
  }

  @Test
  void otherFormatsAreToldWhatToBeSavedAs() {
    assertThat(Read.rejection("\u00D0\u00CF\u0011\u00E0".getBytes(StandardCharsets.ISO_8859_1)))
        .contains(".xls", "Save it as CSV or .xlsx");
    assertThat(Read.rejection(zip("mimetype", "application/vnd.oasis.opendocument.spreadsheet")))
        .contains("OpenDocument", "Save it as");
    assertThat(Read.rejection(zip("[Content_Types].xml", "<Types/>"))).contains("Save it as");
    assertThat(Read.rejection("<html><table></table></html>")).contains("web page");
    assertThat(Read.rejection("a\1\2\3b")).contains("not a format that is read");
    assertThat(Read.rejection(" \n")).isEqualTo("in: the file is empty.");
  }
}
