package invoiceaggregator.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The entries of a JSON or plain XML document, with nested values flattened into columns. */
final class TreeTable implements Table {
  private final Content content;
  private final Tree.Opener opener;
  private final String format;
  private final Outline document;
  private final @Nullable Outline entry;
  private final List<String> names = new ArrayList<>();
  private @Nullable String currency;

  private TreeTable(
      Content content,
      Tree.Opener opener,
      String format,
      Outline document,
      @Nullable Outline entry) {
    this.content = content;
    this.opener = opener;
    this.format = format;
    this.document = document;
    this.entry = entry;
  }

  static TreeTable of(Content content, Tree.Opener opener, InputSettings settings, Pass pass)
      throws IOException {
    try (Tree tree = opener.open(content, pass)) {
      Outline document = Outline.of(tree, content.place());
      Outline entry = findEntry(document, tree, content.place(), settings);
      TreeTable table = new TreeTable(content, opener, tree.format(), document, entry);
      if (entry != null) {
        table.numberColumns(entry, settings);
      }
      return table;
    }
  }

  /** Null if the document is an empty list. */
  private static @Nullable Outline findEntry(
      Outline document, Tree tree, Place place, InputSettings settings) {
    List<Outline> found = document.entriesBelow(settings, tree instanceof XmlTree);
    if (found.size() > 1) {
      // One may be a summary of the other, or credit notes that are written as positive.
      throw place.bad(
          "both "
              + Cells.quote(found.get(0).name)
              + " and "
              + Cells.quote(found.get(1).name)
              + " look like entries. Send one list of entries in a file.");
    }
    if (!found.isEmpty()) {
      return found.get(0);
    }
    return tree.hadEmptyList() && document.holdsOnlyMetadata()
        ? null
        : document.likeliest(settings);
  }

  private void numberColumns(Outline entry, InputSettings settings) {
    entry
        .values(true)
        .forEach(
            (node, name) -> {
              node.column = names.size();
              names.add(name);
            });
    if (names.size() > Limits.COLUMNS) {
      throw place().pastLimit(0, Limits.COLUMNS, "columns");
    }
    Set<String> around = entry.currenciesAround();
    if (around.size() == 1) {
      currency = Currencies.code(around.iterator().next());
    } else if (!around.isEmpty()
        && Headings.candidates(Field.CURRENCY, names, settings).isEmpty()) {
      throw place()
          .bad(
              "several currencies are named outside the entries. Give each entry its own currency.");
    }
  }

  @Override
  public Place place() {
    return content.place();
  }

  @Override
  public String format() {
    return format;
  }

  @Override
  public List<String> names() {
    return names;
  }

  @Override
  public @Nullable String currency() {
    return currency;
  }

  @Override
  public Rows open(Pass pass) throws IOException {
    Flattener flattener = new Flattener(opener.open(content, pass));
    return new Rows() {
      @Override
      public @Nullable Row next() throws IOException {
        return flattener.next();
      }

      @Override
      public int span() {
        return flattener.nodes;
      }

      @Override
      public void close() throws IOException {
        flattener.tree.close();
      }
    };
  }

  private final class Flattener implements Tree.Visitor {
    private final Tree tree;
    private final Map<Integer, StringBuilder> lists = new HashMap<>();
    private Outline node = document;
    private int nodes;
    private int position;
    private int line;
    private int characters;
    private String[] cells = {};
    private Row.@Nullable Numeric[] numerics = {};
    private @Nullable Row finished;

    Flattener(Tree tree) {
      this.tree = tree;
    }

    @Nullable Row next() throws IOException {
      finished = null;
      boolean more = true;
      while (finished == null && more) {
        more = tree.step(this);
      }
      return finished;
    }

    @Override
    public void open(String name, boolean listed) throws IOException {
      Outline child = node.children.get(name);
      if (child == null) {
        throw new IOException(place().say(0, "the file changed while it was read"));
      }
      if (nodes == Integer.MAX_VALUE) {
        throw place().pastLimit(0, Integer.MAX_VALUE, "values");
      }
      node = child;
      if (node == entry) {
        position = nodes;
        line = tree.line();
        characters = 0;
        cells = new String[names.size()];
        Arrays.fill(cells, "");
        numerics = new Row.Numeric[cells.length];
      }
      // Only nodes with children can be entries, under any settings.
      nodes += node.children.isEmpty() ? 0 : 1;
    }

    @Override
    public void value(boolean number) throws IOException {
      int column = node.column;
      if (column < 0) {
        return;
      }
      String text = Cells.clean(tree.text());
      characters += text.length();
      if (characters > Limits.ROW_CHARACTERS) {
        throw place().rowTooLong(line);
      }
      if (cells[column].isEmpty()) {
        cells[column] = text;
        numerics[column] = number ? Row.Numeric.PLAIN : null;
      } else if (!text.isEmpty()) {
        lists
            .computeIfAbsent(column, first -> new StringBuilder(cells[first]))
            .append("; ")
            .append(text);
        numerics[column] = null;
      }
    }

    @Override
    public void close() {
      if (node == entry) {
        if (!lists.isEmpty()) {
          lists.forEach((column, list) -> cells[column] = list.toString());
          lists.clear();
        }
        finished = Row.typed(position, line, cells, numerics);
      }
      node = Objects.requireNonNull(node.parent);
    }
  }
}
