package invoiceaggregator.input;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The names that occur at one place in a JSON or XML document, and which of them repeat. */
final class Outline {
  private static final Pattern METADATA =
      Pattern.compile(
          "(?i)count|^total$|size|page|limit|offset|next|more|status|success|version|date|time|created|generated|exported|source|currency");

  final @Nullable Outline parent;
  final String name;
  final Map<String, Outline> children = new LinkedHashMap<>();

  /** The column that this node's values go to, or -1. */
  int column = -1;

  private final int pathLength;
  private final boolean namesCurrency;
  private final Set<String> currencies = new HashSet<>();
  private boolean repeats;
  private boolean hasValue;
  private int likelihood = -1;
  private long count;
  private long parentCountAtLastVisit;

  private Outline(@Nullable Outline parent, String name) {
    this.parent = parent;
    this.name = name;
    pathLength = parent == null ? 0 : parent.pathLength + name.length() + 1;
    namesCurrency = ColumnName.of(name).rank(Field.CURRENCY) != ColumnName.NO_MATCH;
  }

  /** Reads a whole document. The result stands above its root. */
  static Outline of(Tree tree, Place place) throws IOException {
    Outline document = new Outline(null, "");
    Tree.Visitor visitor =
        new Tree.Visitor() {
          private Outline node = document;
          private int nodes;

          @Override
          public void open(String name, boolean listed) {
            Outline child = node.children.get(name);
            if (child == null) {
              child = new Outline(node, name);
              node.children.put(name, child);
              if (++nodes > Limits.NAMES) {
                throw place.pastLimit(tree.line(), Limits.NAMES, "different names");
              }
              if (child.pathLength > Limits.NAME_CHARACTERS) {
                throw place.pastLimit(tree.line(), Limits.NAME_CHARACTERS, "characters in a name");
              }
            }
            child.repeats |=
                listed || (child.count > 0 && child.parentCountAtLastVisit == node.count);
            child.parentCountAtLastVisit = node.count;
            child.count++;
            node = child;
          }

          @Override
          public void value(boolean number) throws IOException {
            node.hasValue = true;
            if (node.namesCurrency && node.currencies.size() < 2) {
              node.currencies.add(Cells.shorten(Cells.clean(tree.text()), 20));
            }
          }

          @Override
          public void close() {
            node = Objects.requireNonNull(node.parent);
          }
        };
    while (tree.step(visitor)) {
      WatchedStream.stopIfInterrupted();
    }
    return document;
  }

  /** The places below this one whose nodes have a company and an amount. */
  List<Outline> entriesBelow(InputSettings settings, boolean xml) {
    List<Outline> found = new ArrayList<>();
    for (Outline child : children.values()) {
      found.addAll(child.entries(settings, xml));
    }
    return found;
  }

  private List<Outline> entries(InputSettings settings, boolean xml) {
    if (children.isEmpty()) {
      return List.of();
    }
    List<String> names = List.copyOf(values(false).values());
    boolean fits = Headings.hasRequired(names, settings);
    if (fits && repeats) {
      return List.of(this);
    }
    List<Outline> deeper = entriesBelow(settings, xml);
    if (!fits || deeper.size() > 1 || deeper.stream().anyMatch(node -> node.repeats)) {
      return deeper;
    }
    // In XML a list of one entry looks like an entry with its values one level down.
    boolean onlyWraps =
        xml && !deeper.isEmpty() && !Headings.hasRequired(List.copyOf(children.keySet()), settings);
    return onlyWraps ? deeper : List.of(this);
  }

  /** Whether all values are such as stand around a list, so that none can be an entry's. */
  boolean holdsOnlyMetadata() {
    return (!hasValue || METADATA.matcher(name).find())
        && children.values().stream().allMatch(Outline::holdsOnlyMetadata);
  }

  /** The place most like a list of entries, for a message about its columns. */
  Outline likeliest(InputSettings settings) {
    Outline best = this;
    for (Outline child : children.values()) {
      Outline rival = child.children.isEmpty() ? best : child.likeliest(settings);
      if (best.parent == null || rival.likelihood(settings) > best.likelihood(settings)) {
        best = rival;
      }
    }
    return best;
  }

  private int likelihood(InputSettings settings) {
    if (likelihood < 0) {
      likelihood =
          2 * Headings.fieldsFound(List.copyOf(values(false).values()), settings)
              + (repeats ? 1 : 0);
    }
    return likelihood;
  }

  /**
   * The nodes that hold values, here and below, with column names such as {@code supplier.name}.
   */
  Map<Outline, String> values(boolean inLists) {
    Map<Outline, String> values = new LinkedHashMap<>();
    if (hasValue) {
      values.put(this, "text");
    }
    collect("", inLists, values);
    return values;
  }

  private void collect(String prefix, boolean inLists, Map<Outline, String> values) {
    for (Outline child : children.values()) {
      String path = prefix + Cells.clean(child.name);
      if (child.hasValue || child.children.isEmpty()) {
        values.put(child, path);
      }
      if (inLists || !child.repeats) {
        child.collect(path + ".", inLists, values);
      }
    }
  }

  /** Up to two of the currencies that the nearest node around this one names. */
  Set<String> currenciesAround() {
    for (Outline around = parent; around != null; around = around.parent) {
      for (Outline node : around.values(false).keySet()) {
        if (!node.currencies.isEmpty() && !node.isIn(this)) {
          return node.currencies;
        }
      }
    }
    return Set.of();
  }

  private boolean isIn(Outline other) {
    return this == other || (parent != null && parent.isIn(other));
  }
}
