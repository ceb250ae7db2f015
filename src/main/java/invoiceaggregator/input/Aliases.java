package invoiceaggregator.input;

import invoiceaggregator.model.SettingException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The {@code company.aliases} file: each row has a spelling, and the id to use for it. */
final class Aliases {
  private record Loaded(FileTime modified, long size, Map<String, String> ids) {}

  private static final Map<String, Loaded> LOADED = new ConcurrentHashMap<>();
  private static final Set<String> ID_HEADINGS = Set.of("id", "companyid");

  private Aliases() {}

  /** The ids by spelling. The file is read again only when it has changed. */
  static Map<String, String> of(String path) {
    try {
      BasicFileAttributes file = Files.readAttributes(Path.of(path), BasicFileAttributes.class);
      Loaded loaded = LOADED.get(path);
      if (loaded == null
          || !loaded.modified.equals(file.lastModifiedTime())
          || loaded.size != file.size()) {
        loaded =
            new Loaded(
                file.lastModifiedTime(),
                file.size(),
                read(new BatchFile(Path.of(path), file.size(), path)));
        LOADED.put(path, loaded);
      }
      return loaded.ids;
    } catch (IOException | InvalidPathException e) {
      throw new SettingException(
          "invoices.company.aliases names " + path + ", which is missing or cannot be read.");
    } catch (BadBatchException e) {
      throw new SettingException("invoices.company.aliases: " + e.getMessage());
    }
  }

  private static Map<String, String> read(BatchFile file) throws IOException {
    Content content = Content.of(file);
    Map<String, String> ids = new HashMap<>();
    try (Pass pass = new Pass();
        Rows rows =
            DelimitedTable.of(content, content.head(pass), new InputSettings(Map.of()), pass)
                .open(pass)) {
      Row row = rows.next();
      boolean idFirst = row != null && ID_HEADINGS.contains(ColumnName.of(row.cell(0)).key());
      for (; row != null; row = rows.next()) {
        String spelling = Cells.composed(row.cell(idFirst ? 1 : 0));
        String id = Cells.composed(row.cell(idFirst ? 0 : 1));
        if (row.cells.length != 2 || spelling.isEmpty() || id.isEmpty()) {
          throw content
              .place()
              .bad(row.line, "a row must have two cells: a spelling, and the id to use for it.");
        }
        String earlier = ids.put(spelling, id);
        if (earlier != null && !earlier.equals(id)) {
          throw content
              .place()
              .bad(
                  row.line,
                  Cells.quote(spelling)
                      + " is mapped to both "
                      + Cells.quote(earlier)
                      + " and "
                      + Cells.quote(id)
                      + ".");
        }
      }
    }
    return Collections.unmodifiableMap(ids);
  }
}
