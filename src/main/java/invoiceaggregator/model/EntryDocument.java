package invoiceaggregator.model;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.SerializedString;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An entry as aggregates and service requests show it, which is also how it is stored. */
public final class EntryDocument {
  private static final SerializableString INVOICE_ID = new SerializedString("invoiceId");
  private static final SerializableString AMOUNT = new SerializedString("amount");
  private static final SerializableString CURRENCY = new SerializedString("currency");
  private static final SerializableString INVOICE_DATE = new SerializedString("invoiceDate");
  private static final SerializableString ATTRIBUTES = new SerializedString("attributes");
  private static final SerializableString SOURCE = new SerializedString("source");
  private static final SerializableString BATCH = new SerializedString("batch");
  private static final SerializableString LINE = new SerializedString("line");

  /** What is stored beside the document. */
  public record Context(
      int ordinal,
      @Nullable String scope,
      String companyId,
      @Nullable String corrects,
      @Nullable String reason,
      long originId) {}

  private EntryDocument() {}

  /** Writes the fields into an object that the caller has begun. */
  public static void writeFields(JsonGenerator out, EntryRecord record) throws IOException {
    Entry entry = record.entry;
    field(out, INVOICE_ID, entry.invoiceId());
    field(out, AMOUNT, entry.amountText());
    field(out, CURRENCY, entry.currency());
    field(out, INVOICE_DATE, entry.invoiceDate());
    writeAttributes(out, entry.attributes());
    if (record.result != null) {
      out.writeFieldName("result");
      out.writeRawValue(record.result);
    }
    if (record.reversal) {
      out.writeStringField("reverses", Ids.entry(record.relatedId));
    }
    out.writeFieldName(SOURCE);
    out.writeStartObject();
    field(out, BATCH, record.batchName);
    if (entry.part() != null) {
      out.writeStringField("part", entry.part());
    }
    out.writeFieldName(LINE);
    out.writeNumber(entry.line());
    out.writeEndObject();
  }

  private static void writeAttributes(JsonGenerator out, Attributes attributes) throws IOException {
    boolean begun = false;
    for (int i = 0; i < attributes.size(); i++) {
      if (!attributes.value(i).isEmpty()) {
        if (!begun) {
          out.writeFieldName(ATTRIBUTES);
          out.writeStartObject();
          begun = true;
        }
        out.writeStringField(attributes.name(i), attributes.value(i));
      }
    }
    if (begun) {
      out.writeEndObject();
    }
  }

  private static void field(JsonGenerator out, SerializableString name, @Nullable String value)
      throws IOException {
    if (value != null) {
      out.writeFieldName(name);
      out.writeString(value);
    }
  }

  public static EntryRecord read(JsonParser in, Context context) throws IOException {
    String invoiceId = null;
    BigDecimal amount = null;
    String currency = Money.NO_CURRENCY;
    String invoiceDate = null;
    Attributes attributes = Attributes.NONE;
    String result = null;
    boolean reversal = false;
    Map<String, String> source = Map.of();
    in.nextToken();
    while (in.nextToken() == JsonToken.FIELD_NAME) {
      String name = in.currentName();
      in.nextToken();
      switch (name) {
        case "invoiceId" -> invoiceId = in.getText();
        case "amount" -> amount = new BigDecimal(in.getText());
        case "currency" -> currency = in.getText();
        case "invoiceDate" -> invoiceDate = in.getText();
        case "attributes" -> attributes = Attributes.of(Json.fields(in));
        case "result" -> result = Json.copy(in);
        case "reverses" -> reversal = true;
        case "source" -> source = Json.fields(in);
        default -> in.skipChildren();
      }
    }
    Entry entry =
        new Entry(
            new Source(
                context.ordinal,
                Integer.parseInt(source.getOrDefault("line", "0")),
                source.get("part")),
            context.scope,
            context.companyId,
            invoiceId,
            amount,
            currency,
            invoiceDate,
            attributes,
            context.corrects,
            amount == null || context.companyId.isEmpty() ? context.reason : null);
    EntryRecord record = new EntryRecord(entry, source.getOrDefault("batch", ""), context.originId);
    record.result = result;
    record.reversal = reversal;
    return record;
  }
}
