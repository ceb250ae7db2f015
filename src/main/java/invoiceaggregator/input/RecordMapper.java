package invoiceaggregator.input;

import invoiceaggregator.model.Entry;
import invoiceaggregator.model.Source;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes entries of records that come from no file, such as the rows of a staging table. */
public final class RecordMapper {
  private final Columns columns;
  private final RowMapper mapper;

  private RecordMapper(Columns columns, RowMapper mapper) {
    this.columns = columns;
    this.mapper = mapper;
  }

  /** Finds the columns as for a file, or throws {@link BadBatchException}. */
  public static RecordMapper of(
      String batchName, List<String> columnNames, InputSettings settings) {
    Columns columns =
        new Columns(
            new Place(batchName, null),
            0,
            columnNames.stream().map(Cells::clean).toList(),
            settings);
    // With no rows to compare, two columns of one name count as different.
    columns.requireRepeatsAgree(Row.delimited(0, columns.names.toArray(String[]::new), 0));
    Header header = new Header(columns, 0, null, new Dates(settings, null));
    Notation notation = new Notation(settings.decimalSeparator(), Dates.Order.UNKNOWN, 0, false);
    return new RecordMapper(
        columns, new RowMapper(header, notation, settings, settings.aliases(), null));
  }

  /**
   * Whether the last column, a key, is one that a setting names for a field, or the only one that
   * is plainly called an invoice number. A vague name such as {@code id} is not enough.
   */
  public static boolean lastIsAField(List<String> columnNames, InputSettings settings) {
    int last = columnNames.size() - 1;
    for (Field field : Field.values()) {
      if (settings.column(field) != null
          && Headings.candidates(field, columnNames, settings).contains(last)) {
        return true;
      }
    }
    List<String> numbers =
        columnNames.stream().filter(name -> ColumnName.of(name).saysInvoiceNumber()).toList();
    return settings.column(Field.NUMBER) == null && numbers.equals(List.of(columnNames.get(last)));
  }

  /** The chosen columns by field name. */
  public Map<String, String> columns() {
    return columns.byField();
  }

  /** Takes one value for each column: text, a number, a date or time, or null. */
  public synchronized Entry entry(Source source, List<@Nullable Object> values) {
    String[] cells = new String[values.size()];
    Row.@Nullable Numeric[] numerics = new Row.Numeric[cells.length];
    for (int i = 0; i < cells.length; i++) {
      Object value = values.get(i);
      cells[i] = value == null ? "" : Cells.clean(text(value));
      numerics[i] = value instanceof Number ? Row.Numeric.PLAIN : null;
    }
    return mapper.entry(source, Row.typed(0, source.line(), cells, numerics), null, null);
  }

  private static String text(Object value) {
    if (value instanceof byte[] bytes) {
      return Base64.getEncoder().encodeToString(bytes);
    }
    if (value instanceof BigDecimal exact && Math.abs(exact.scale()) < Limits.AMOUNT_DIGITS) {
      return exact.toPlainString();
    }
    BigDecimal number = value instanceof Number ? Amount.decimal(value.toString()) : null;
    if (number == null) {
      return value.toString();
    }
    return (value instanceof Double || value instanceof Float ? Cells.withoutNoise(number) : number)
        .toPlainString();
  }
}
