package invoiceaggregator.input;

import java.io.IOException;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The texts of a workbook, joined into blocks: a million small strings would fill the heap. */
final class SharedStrings {
  private static final int BLOCK = 256;
  private static final Pattern ESCAPE = Pattern.compile("_x(\\p{XDigit}{4})_");

  private record Block(String text, IntBuffer ends) {}

  private final List<Block> blocks = new ArrayList<>();
  private int count;

  static SharedStrings read(Content part, Pass pass) throws IOException {
    SharedStrings strings = new SharedStrings();
    StringBuilder block = new StringBuilder();
    int[] ends = new int[BLOCK];
    long characters = 0;
    try (Xml xml = new Xml(part, pass)) {
      while (xml.next()) {
        if (!xml.isStart("si")) {
          continue;
        }
        String text = richText(xml, part.place());
        characters += text.length();
        if (characters > Limits.SHARED_CHARACTERS) {
          throw part.place()
              .pastLimit(
                  0, Limits.SHARED_CHARACTERS, "characters of text in a workbook. Save it as CSV");
        }
        if (strings.count == Limits.SHARED_STRINGS) {
          throw part.place()
              .pastLimit(0, Limits.SHARED_STRINGS, "different texts in a workbook. Save it as CSV");
        }
        ends[strings.count++ % BLOCK] = block.append(text).length();
        if (strings.count % BLOCK == 0) {
          strings.add(block, ends);
        }
      }
    }
    strings.add(block, ends);
    return strings;
  }

  private void add(StringBuilder block, int[] ends) {
    blocks.add(new Block(block.toString(), IntBuffer.wrap(ends.clone())));
    block.setLength(0);
  }

  /** Reads the text of the element that starts here, which may come in runs. */
  static String richText(Xml xml, Place place) throws IOException {
    int depth = xml.depth();
    StringBuilder text = new StringBuilder();
    boolean phonetic = false;
    while (xml.next() && xml.depth() > depth) {
      if (xml.name().equals("rPh")) {
        phonetic = xml.isStart();
      } else if (!phonetic
          && xml.isEnd("t")
          && text.append(xml.text()).length() > Limits.ROW_CHARACTERS) {
        throw place.rowTooLong(0);
      }
    }
    return unescape(text.toString());
  }

  /** A workbook writes control characters as in {@code _x000D_}. */
  static String unescape(String text) {
    if (!text.contains("_x")) {
      return Cells.clean(text);
    }
    return Cells.clean(
        ESCAPE
            .matcher(text)
            .replaceAll(
                escape ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(escape.group(1), 16)))));
  }

  /** Null if there is no such text. */
  @Nullable String get(int index) {
    if (index < 0 || index >= count) {
      return null;
    }
    Block block = blocks.get(index / BLOCK);
    int slot = index % BLOCK;
    return block.text.substring(slot == 0 ? 0 : block.ends.get(slot - 1), block.ends.get(slot));
  }
}
