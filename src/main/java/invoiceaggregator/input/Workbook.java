package invoiceaggregator.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the sheets of an xlsx file share.
 *
 * @param strings the part with the shared texts, if there is one
 */
record Workbook(@Nullable Content strings, List<CellStyle> styles, boolean countsFrom1904) {
  record Sheet(Place place, Content content, Workbook workbook, boolean hidden) implements Table {
    @Override
    public String format() {
      return "xlsx";
    }

    @Override
    public Rows open(Pass pass) throws IOException {
      return new SheetRows(this, pass);
    }
  }

  private record Link(String type, String target) {}

  private record Tab(String name, String linkId, boolean hidden) {}

  static List<Sheet> sheets(Place place, Map<String, Content> members, Pass pass)
      throws IOException {
    Map<String, Content> parts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    parts.putAll(members);
    String main =
        Objects.requireNonNullElse(
            target(links("", parts, pass), "/officeDocument"), "xl/workbook.xml");
    Content book = parts.get(main);
    if (book == null
        || !main.endsWith(".xml")
        || main.startsWith("word/")
        || main.startsWith("ppt/")) {
      throw place.bad("this Office file is not an .xlsx workbook. Save it as CSV or .xlsx.");
    }
    List<Tab> tabs = new ArrayList<>();
    boolean from1904 = false;
    try (Xml xml = new Xml(book, pass)) {
      while (xml.next()) {
        if (xml.isStart("workbookPr")) {
          from1904 |= Set.of("1", "true").contains(xml.attribute("date1904"));
        } else if (xml.isStart("sheet")) {
          tabs.add(
              new Tab(
                  shortAttribute(xml, "name"),
                  shortAttribute(xml, "id"),
                  xml.attribute("state").endsWith("idden")));
          if (tabs.size() > parts.size()) {
            throw place.damaged(0, "workbook", "it lists more sheets than it has");
          }
        }
      }
    }
    Map<String, Link> links = links(main, parts, pass);
    Content styles = parts.get(Objects.toString(target(links, "/styles"), ""));
    Workbook workbook =
        new Workbook(
            parts.get(Objects.toString(target(links, "/sharedStrings"), "")),
            styles == null ? List.of() : CellStyle.read(styles, pass),
            from1904);
    List<Sheet> sheets = new ArrayList<>();
    for (Tab tab : tabs) {
      Link link = links.get(tab.linkId);
      // Taken out, so that no part is read as two sheets.
      Content content = link == null ? null : parts.remove(link.target);
      if (content == null) {
        throw place.damaged(0, "workbook", "the sheet " + Cells.quote(tab.name) + " is missing");
      }
      sheets.add(new Sheet(place.inside(tab.name), content, workbook, tab.hidden));
    }
    return sheets;
  }

  /** A part's links to other parts, by id. */
  private static Map<String, Link> links(String part, Map<String, Content> parts, Pass pass)
      throws IOException {
    String folder = part.substring(0, part.lastIndexOf('/') + 1);
    Content content = parts.get(folder + "_rels/" + part.substring(folder.length()) + ".rels");
    Map<String, Link> links = new HashMap<>();
    if (content == null) {
      return links;
    }
    try (Xml xml = new Xml(content, pass)) {
      while (xml.next()) {
        if (xml.isStart("Relationship")) {
          String target = shortAttribute(xml, "Target");
          links.put(
              shortAttribute(xml, "Id"),
              new Link(
                  shortAttribute(xml, "Type"),
                  target.startsWith("/") ? target.substring(1) : folder + target));
          if (links.size() > Limits.PARTS) {
            throw content.place().pastLimit(0, Limits.PARTS, "parts in a workbook");
          }
        }
      }
    }
    return links;
  }

  private static String shortAttribute(Xml xml, String name) {
    return Cells.shorten(xml.attribute(name), 200);
  }

  private static @Nullable String target(Map<String, Link> links, String type) {
    return links.values().stream()
        .filter(link -> link.type.endsWith(type))
        .map(Link::target)
        .findFirst()
        .orElse(null);
  }
}
