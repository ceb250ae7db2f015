package invoiceaggregator.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.testing.Workload;
import invoiceaggregator.testing.Workload.Row;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes a workbook as spreadsheets do: shared texts, and numbers for amounts and dates. */
final class Xlsx {
  private static final String SCHEMAS = "http://schemas.openxmlformats.org/";
  private static final String MAIN = " xmlns=\"" + SCHEMAS + "spreadsheetml/2006/main\"";
  private static final String LINKS = SCHEMAS + "officeDocument/2006/relationships";
  private static final long DAY_ZERO = LocalDate.of(1899, 12, 30).toEpochDay();

  private final Map<String, Integer> texts = new LinkedHashMap<>();
  private int line;

  private Xlsx() {}

  static void write(Iterator<Row> rows, OutputStream out) throws IOException {
    try (var zip = new ZipOutputStream(out)) {
      new Xlsx().writeParts(rows, zip);
    }
  }

  private void writeParts(Iterator<Row> rows, ZipOutputStream zip) throws IOException {
    part(
        zip,
        "[Content_Types].xml",
        "<Types xmlns=\""
            + SCHEMAS
            + "package/2006/content-types\">"
            + "<Default Extension=\"xml\" ContentType=\"application/xml\"/></Types>");
    part(zip, "_rels/.rels", links("xl/", "officeDocument"));
    part(zip, "xl/_rels/workbook.xml.rels", links("", "worksheet", "sharedStrings", "styles"));
    part(
        zip,
        "xl/workbook.xml",
        "<workbook"
            + MAIN
            + " xmlns:r=\""
            + LINKS
            + "\"><sheets>"
            + "<sheet name=\"Invoices\" sheetId=\"1\" r:id=\"worksheet\"/></sheets></workbook>");
    part(
        zip,
        "xl/styles.xml",
        "<styleSheet"
            + MAIN
            + "><cellXfs><xf numFmtId=\"0\"/><xf numFmtId=\"14\"/></cellXfs>"
            + "</styleSheet>");

    var buffered = new BufferedOutputStream(zip, 1 << 16);
    String header =
        row(Stream.of(Workload.HEADER.split(",")).map(this::text).toArray(String[]::new));
    zip.putNextEntry(new ZipEntry("xl/worksheet.xml"));
    Format.lines(
        buffered,
        "<worksheet" + MAIN + "><sheetData>" + header,
        rows,
        this::entry,
        "</sheetData></worksheet>");
    buffered.flush();
    zip.putNextEntry(new ZipEntry("xl/sharedStrings.xml"));
    Format.lines(
        buffered,
        "<sst" + MAIN + ">",
        texts.keySet().iterator(),
        text -> "<si><t>" + text + "</t></si>",
        "</sst>");
    buffered.flush();
  }

  private static void part(ZipOutputStream zip, String name, String xml) throws IOException {
    zip.putNextEntry(new ZipEntry(name));
    zip.write(xml.getBytes(UTF_8));
  }

  private static String links(String folder, String... types) {
    var xml =
        new StringBuilder("<Relationships xmlns=\"" + SCHEMAS + "package/2006/relationships\">");
    for (String type : types) {
      String part = type.equals("officeDocument") ? "workbook" : type;
      xml.append(
          Table.text(
              "<Relationship Id=\"%1$s\" Type=\"%2$s/%1$s\" Target=\"%3$s.xml\"/>",
              type, LINKS, folder + part));
    }
    return xml.append("</Relationships>").toString();
  }

  private String entry(Row row) {
    return row(
        text(row.invoiceId()),
        text(row.companyId()),
        " s=\"1\"><v>" + (row.invoiceDate().toEpochDay() - DAY_ZERO),
        "><v>" + row.amount().toPlainString(),
        text(Workload.CURRENCY),
        text(row.description()));
  }

  /** Each cell is given from after its reference to the end of its value. */
  private String row(String... cells) {
    var xml = new StringBuilder("<row r=\"" + ++line + "\">");
    for (int i = 0; i < cells.length; i++) {
      xml.append("<c r=\"" + (char) ('A' + i) + line + "\"" + cells[i] + "</v></c>");
    }
    return xml.append("</row>").toString();
  }

  private String text(String text) {
    texts.putIfAbsent(text, texts.size());
    return " t=\"s\"><v>" + texts.get(text);
  }
}
