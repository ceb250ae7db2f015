package invoiceaggregator.input;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes archives and workbooks. */
final class Packed {
  static final int DATE_STYLE = 1;
  static final int EURO_STYLE = 2;
  static final int PADDED_STYLE = 3;

  private Packed() {}

  static byte[] bytes(Object content) {
    return content instanceof byte[] bytes
        ? bytes
        : content.toString().getBytes(StandardCharsets.UTF_8);
  }

  static byte[] gzip(Object content) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      out.write(bytes(content));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static byte[] zip(Object... namesAndContents) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream out = new ZipOutputStream(bytes)) {
      for (int i = 0; i < namesAndContents.length; i += 2) {
        ZipEntry entry = new ZipEntry((String) namesAndContents[i]);
        entry.setTimeLocal(LocalDateTime.of(2026, 1, 1, 0, 0));
        out.putNextEntry(entry);
        out.write(bytes(namesAndContents[i + 1]));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** A row of cells: numbers, text, or a cell's own XML. */
  static String row(Object... cells) {
    StringBuilder row = new StringBuilder("<row>");
    for (Object cell : cells) {
      if (cell instanceof String text) {
        row.append(
            text.startsWith("<c")
                ? text
                : "<c t='inlineStr'><is><t>" + escape(text) + "</t></is></c>");
      } else {
        row.append(number(cell, 0));
      }
    }
    return row + "</row>";
  }

  static String number(Object value, int style) {
    return "<c s='" + style + "'><v>" + value + "</v></c>";
  }

  static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("\"", "&quot;");
  }

  /** Sheets named S1, S2 and so on, with the given rows. */
  static byte[] xlsx(String... sheets) {
    return workbook("", "", sheets);
  }

  static byte[] workbook(String properties, String sharedStrings, String... sheets) {
    List<Object> parts = new ArrayList<>();
    StringBuilder tabs = new StringBuilder();
    StringBuilder links = new StringBuilder();
    for (int i = 1; i <= sheets.length; i++) {
      tabs.append("<sheet name='S%d' r:id='r%d'/>".formatted(i, i));
      links.append("<Relationship Id='r%d' Type='x/worksheet' Target='s%d.xml'/>".formatted(i, i));
      parts.addAll(
          List.of(
              "xl/s" + i + ".xml",
              "<worksheet><sheetData>" + sheets[i - 1] + "</sheetData></worksheet>"));
    }
    parts.addAll(
        List.of(
            "xl/workbook.xml",
                "<workbook xmlns:r='r'><workbookPr "
                    + properties
                    + "/><sheets>"
                    + tabs
                    + "</sheets></workbook>",
            "xl/_rels/workbook.xml.rels",
                "<Relationships>"
                    + links
                    + "<Relationship Id='t' Type='x/sharedStrings' Target='/xl/t.xml'/><Relationship Id='f' Type='x/styles' Target='f.xml'/></Relationships>",
            "xl/t.xml", "<sst>" + sharedStrings + "</sst>",
            "xl/f.xml",
                """
        <styleSheet>
          <numFmts>
            <numFmt numFmtId='164' formatCode='#,##0.00 [$€-407];[Red]-#,##0.00 [$€-407]'/>
            <numFmt numFmtId='165' formatCode='00000'/>
          </numFmts>
          <cellStyleXfs><xf numFmtId='14'/></cellStyleXfs>
          <cellXfs>
            <xf numFmtId='0'/><xf numFmtId='14'/><xf numFmtId='164'/><xf numFmtId='165'/>
          </cellXfs>
        </styleSheet>"""));
    return zip(parts.toArray());
  }
}
