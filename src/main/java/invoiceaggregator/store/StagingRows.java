package invoiceaggregator.store;

import invoiceaggregator.store.UserDatabase.Brand;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;

/** Reads the rows of one result. Those past its share of the heap are null, and stay new. */
final class StagingRows implements RowMapper<@Nullable StagingRow> {
  private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 6;
  private static final int BYTES_PER_ROW = 700;
  private static final int BYTES_PER_VALUE = 56;

  private enum Type {
    TEXT,
    /** Its text depends on the node's time zone. */
    INSTANT,
    BYTES,
    OBJECT
  }

  private record Column(int index, String name, long nameHash, Type type) {}

  private final StagingSettings settings;
  private final Brand brand;
  private List<Column> columns = List.of();
  private List<String> names = List.of();
  private long bytes;
  private String lastKey = "";
  private boolean full;

  StagingRows(StagingSettings settings, Brand brand) {
    this.settings = settings;
    this.brand = brand;
  }

  @Override
  @SuppressWarnings("NullAway") // It does not see that the type argument allows null.
  public @Nullable StagingRow mapRow(ResultSet result, int number) throws SQLException {
    if (full) {
      return null;
    }
    boolean past = bytes > MOST_BYTES;
    StagingRow row = read(result);
    // A view may have several rows for a key, and they are marked together.
    String key = row.keyText();
    full = past && !key.equals(lastKey);
    lastKey = key;
    return full ? null : row;
  }

  StagingRow read(ResultSet result) throws SQLException {
    if (columns.isEmpty()) {
      describe(result.getMetaData());
    }
    @Nullable Object[] values = new Object[columns.size()];
    long digest = 0;
    bytes += BYTES_PER_ROW;
    for (int i = 0; i < values.length; i++) {
      Column column = columns.get(i);
      Object value =
          switch (column.type) {
            case TEXT, INSTANT -> result.getString(column.index);
            case BYTES -> result.getBytes(column.index);
            case OBJECT -> result.getObject(column.index);
          };
      values[i] = value;
      if (value != null) {
        String text =
            text(
                column.type == Type.INSTANT
                    ? result.getTimestamp(column.index).toInstant()
                    : value);
        // A sum without the nulls, so that a new or moved column makes no row a new one.
        digest += Keys.pair(column.nameHash, Keys.hash(text));
        bytes += BYTES_PER_VALUE + 2L * text.length();
      }
    }
    Object key = values[values.length - 1];
    return new StagingRow(names, Arrays.asList(values), key == null ? "" : text(key), digest);
  }

  private static String text(Object value) {
    return value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
  }

  private void describe(ResultSetMetaData result) throws SQLException {
    List<Column> found = new ArrayList<>();
    Column key = null;
    for (int i = 1; i <= result.getColumnCount(); i++) {
      String name = result.getColumnLabel(i);
      if (name.equalsIgnoreCase(StagingSettings.unquoted(settings.keyColumn()))) {
        key = new Column(i, name, Keys.hash(name), Type.OBJECT);
      } else if (!name.equalsIgnoreCase(StagingSettings.unquoted(settings.statusColumn()))) {
        found.add(new Column(i, name, Keys.hash(name), typeOf(result, i)));
      }
    }
    if (key == null) {
      throw new SQLException("The query does not select the key, " + settings.keyColumn());
    }
    found.add(key);
    columns = found;
    names = found.stream().map(Column::name).toList();
  }

  private Type typeOf(ResultSetMetaData result, int column) throws SQLException {
    if (brand == Brand.SQLITE) {
      // There each value has a type of its own.
      return Type.OBJECT;
    }
    if (brand == Brand.POSTGRES) {
      String name = result.getColumnTypeName(column);
      if (name.equals("timestamptz") || name.equals("money")) {
        // The driver would make a double of money.
        return name.equals("money") ? Type.TEXT : Type.INSTANT;
      }
    }
    return switch (result.getColumnType(column)) {
      case Types.NUMERIC, Types.DECIMAL, Types.REAL, Types.FLOAT, Types.DOUBLE -> Type.OBJECT;
      case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> Type.BYTES;
      default -> Type.TEXT;
    };
  }
}
