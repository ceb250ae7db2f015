package invoiceaggregator.input;

import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells formats by their content, and finds the tables of a batch. */
final class Formats {
  enum Kind {
    GZIP,
    ZIP,
    JSON,
    XML,
    DELIMITED,
    OTHER
  }

  interface Visitor {
    void visit(Table table) throws IOException;
  }

  private static final String SAVE_AS = "Save it as CSV or .xlsx.";
  private static final String REPACK = "Pack it as zip or gzip, or send it unpacked.";
  private static final String ASK = "Ask the sender for the e-invoice as XML, or for CSV or .xlsx.";
  private static final Map<String, String> OTHER_FORMATS =
      Map.of(
          "%PDF-", "a PDF, which is not read. " + ASK,
          "\u0089PNG", "an image, which is not read. " + ASK,
          "\u00FF\u00D8\u00FF", "an image, which is not read. " + ASK,
          "\u00D0\u00CF\u0011\u00E0",
              "an old Excel file (.xls) or an Office file with a password, which is not read. Save it as CSV or .xlsx, with no password.",
          "PAR1\u0015", "a Parquet file, which is not read. " + SAVE_AS,
          "7z\u00BC\u00AF", "a 7z archive, which is not read. " + REPACK,
          "Rar!\u001A", "a RAR archive, which is not read. " + REPACK,
          "BZh91AY", "a bzip2 file, which is not read. " + REPACK,
          "\u00FD7zXZ", "an xz file, which is not read. " + REPACK,
          "(\u00B5/\u00FD", "a Zstandard file, which is not read. " + REPACK);

  /**
   * JSON after a comment or a code fence is told as JSON, so that its message says what is wrong.
   */
  private static final Pattern JSON =
      Pattern.compile("((//|```).*\\s+)?(\\{\\s*+([\"}]|\\z)|\\[\\s*+([\\[\\]{\"]|null|\\z))");

  private static final Pattern XML = Pattern.compile("<[?!_A-Za-z]");
  private static final Pattern XML_ENCODING = Pattern.compile("<\\?xml[^>]*encoding");
  private static final Pattern HTML =
      Pattern.compile("(?i)<(!doctype html|html|table[ >]\\s*(<t[rhb]|\\w+=))");
  private static final Pattern CLUTTER =
      Pattern.compile(
          "(?is)(.*/)?(__MACOSX/.*|\\._[^/]*|~\\$[^/]*|\\.DS_Store|Thumbs\\.db|desktop\\.ini)");

  private final InputSettings settings;
  private final Pass pass;
  private final Unpacker unpacker;
  private final Visitor visitor;

  private Formats(InputSettings settings, Pass pass, Unpacker unpacker, Visitor visitor) {
    this.settings = settings;
    this.pass = pass;
    this.unpacker = unpacker;
    this.visitor = visitor;
  }

  static void findTables(BatchFile file, InputSettings settings, Pass pass, Visitor visitor)
      throws IOException {
    new Formats(settings, pass, new Unpacker(file.length()), visitor).find(Content.of(file));
  }

  static Kind kind(String head) {
    if (head.startsWith("\u001F\u008B")) {
      return Kind.GZIP;
    }
    if (head.startsWith("PK\3\4") || head.startsWith("PK\5\6")) {
      return Kind.ZIP;
    }
    String start = start(head);
    if (otherFormat(head, start) != null) {
      return Kind.OTHER;
    }
    if (JSON.matcher(start).lookingAt()) {
      return Kind.JSON;
    }
    return XML.matcher(start).lookingAt() ? Kind.XML : Kind.DELIMITED;
  }

  /** The first characters that are not blank, in any Unicode encoding. */
  private static String start(String head) {
    int from = 0;
    while (from < head.length()
        && "\0 \t\r\n\u00EF\u00BB\u00BF\u00FE\u00FF".indexOf(head.charAt(from)) >= 0) {
      from++;
    }
    return head.substring(from, Math.min(head.length(), from + 200)).replace("\0", "");
  }

  private static @Nullable String otherFormat(String head, String start) {
    if (head.startsWith("ustar", 257) && head.indexOf(0) >= 0) {
      return "a tar archive, which is not read. " + REPACK;
    }
    if (HTML.matcher(start).lookingAt()) {
      return "a web page, which is not read. Open it in a spreadsheet. " + SAVE_AS;
    }
    for (Map.Entry<String, String> format : OTHER_FORMATS.entrySet()) {
      if (head.startsWith(format.getKey())) {
        return format.getValue();
      }
    }
    return null;
  }

  private void find(Content content) throws IOException {
    String head = content.head(pass);
    switch (kind(head)) {
      case GZIP -> find(unpacker.gunzip(content, pass));
      case ZIP -> findInZip(content);
      case JSON ->
          visitor.visit(TreeTable.of(asDeclared(content, head), JsonTree::new, settings, pass));
      case XML -> visitor.visit(xmlTable(asDeclared(content, head)));
      case DELIMITED -> visitor.visit(DelimitedTable.of(content, head, settings, pass));
      case OTHER -> throw content.place().bad("this is " + otherFormat(head, start(head)));
    }
  }

  /** JSON and XML are Unicode, unless they say otherwise themselves or their request did. */
  private Content asDeclared(Content content, String head) {
    Charset declared = settings.declaredCharset();
    return declared == null
            || declared.name().startsWith("UTF-")
            || XML_ENCODING.matcher(head).lookingAt()
        ? content
        : content.inUtf8From(declared);
  }

  private Table xmlTable(Content content) throws IOException {
    Table invoices = EInvoiceTable.of(content, pass);
    return invoices != null ? invoices : TreeTable.of(content, XmlTree::new, settings, pass);
  }

  private void findInZip(Content archive) throws IOException {
    Map<String, Content> members = unpacker.unzip(archive, pass);
    if (members.containsKey("[Content_Types].xml") || members.containsKey("xl/workbook.xml")) {
      for (Table sheet : Workbook.sheets(archive.place(), members, pass)) {
        visitor.visit(sheet);
      }
    } else if (members.containsKey("mimetype") || members.containsKey("Index/Document.iwa")) {
      throw archive
          .place()
          .bad("this is an OpenDocument or Numbers file, which is not read. " + SAVE_AS);
    } else {
      for (Map.Entry<String, Content> member : members.entrySet()) {
        if (!CLUTTER.matcher(member.getKey()).matches()) {
          find(member.getValue());
        }
      }
    }
  }
}
