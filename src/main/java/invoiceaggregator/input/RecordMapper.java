package invoiceaggregator.input;

import invoiceaggregator.model.Attributes;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.Money;
import invoiceaggregator.model.Source;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes entries of records that come from no file, such as the rows of a table. */
public final class RecordMapper {
  private static final Map<String, String> FIELDS =
      Map.of(
          "companyId",
          "company-id",
          "invoiceId",
          "invoice-id",
          "amount",
          "amount",
          "currency",
          "currency",
          "invoiceDate",
          "invoice-date",
          "scope",
          "scope");

  final Map<String, String> columns = new LinkedHashMap<>();
  private final List<String> names;
  private final List<String> others;
  private final InputSettings settings;

  private RecordMapper(String batchName, List<String> names, InputSettings settings) {
    this.names = names;
    this.settings = settings;
    FIELDS.forEach(
        (field, key) -> {
          String wanted =
              settings.values().getOrDefault("columns." + key, field.equals("scope") ? "" : field);
          names.stream()
              .filter(
                  name ->
                      !wanted.isEmpty()
                          && name.replace("_", "").equalsIgnoreCase(wanted.replace("_", "")))
              .findFirst()
              .ifPresent(name -> columns.put(field, name));
        });
    if (!columns.containsKey("companyId") || !columns.containsKey("amount")) {
      throw new BadBatchException(batchName + ": no company or amount among the columns " + names);
    }
    List<String> rest = new ArrayList<>(names);
    rest.removeAll(columns.values());
    others = List.copyOf(rest);
  }

  public static RecordMapper of(
      String batchName, List<String> columnNames, InputSettings settings) {
    return new RecordMapper(batchName, columnNames, settings);
  }

  public Entry entry(Source source, List<@Nullable Object> values) {
    String company = cell(values, columns.get("companyId"));
    String currency = cell(values, columns.get("currency"));
    if (currency.isEmpty()) {
      currency = settings.values().getOrDefault("currency", Money.NO_CURRENCY);
    }
    String problem = company.isEmpty() ? "the company is blank" : null;
    BigDecimal amount = null;
    try {
      amount = Money.scaled(new BigDecimal(cell(values, columns.get("amount"))), currency);
    } catch (NumberFormatException e) {
      problem = "the amount is not a number";
    }
    String scope = cell(values, columns.get("scope"));
    String id = cell(values, columns.get("invoiceId"));
    String date = cell(values, columns.get("invoiceDate"));
    String[] rest = others.stream().map(name -> cell(values, name)).toArray(String[]::new);
    return new Entry(
        source,
        scope.isEmpty() ? settings.values().get("scope") : scope,
        company,
        id.isEmpty() ? null : id,
        amount,
        currency,
        date.isEmpty() ? null : date,
        new Attributes(others, rest),
        null,
        problem);
  }

  private String cell(List<@Nullable Object> values, @Nullable String name) {
    int index = name == null ? -1 : names.indexOf(name);
    Object value = index < 0 || index >= values.size() ? null : values.get(index);
    return value == null ? "" : value.toString().strip();
  }
}
