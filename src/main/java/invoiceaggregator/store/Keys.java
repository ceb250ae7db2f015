package invoiceaggregator.store;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import invoiceaggregator.model.Agreement;
import invoiceaggregator.model.DuplicateRules;
import invoiceaggregator.model.Entry;
import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Invoice;
import invoiceaggregator.model.InvoiceNumbers;
import invoiceaggregator.model.Standing;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The hashes in the {@link KeyIndex}. They are part of the stored format.
 *
 * <p>A lookup's upper 40 bits come from the number alone, so a search by number is a range. A
 * number that ends in digits keeps its last ten bits there, so sequential numbers are neighbours in
 * the index and a slice reads few of its blocks, however large it grows. A detail is a {@link Kind}
 * and 27 bits that narrow the search within it.
 */
final class Keys {
  static final long ANY_COMPANY = (1L << 24) - 1;
  private static final int ANY_DETAIL = (1 << 27) - 1;
  private static final Hasher64 HASHER = Hashing.komihash5_0();

  /** What a key finds: a row of an invoice by its standing and sign, or something else. */
  enum Kind {
    POSITIVE(0),
    NEGATIVE(1),
    OUTSTANDING(2),
    SILENT(3),
    NUMBERED_LOOKALIKE(4),
    UNNUMBERED_LOOKALIKE(5),
    IDENTITY(6),
    TABLE_ROW(7);

    private static final List<Kind> BY_CODE = List.of(values());

    final int first;

    Kind(int code) {
      first = code << 27;
    }

    static Kind of(int detail) {
      return BY_CODE.get(detail >>> 27);
    }

    int detail(long hash) {
      return first | (int) (hash & ANY_DETAIL);
    }
  }

  private Keys() {}

  /** Every key that finds this entry. */
  static void of(EntryRecord record, boolean withLookalike, KeyIndex.Visitor visitor) {
    boolean answers = record.standing == Standing.ANSWERS;
    if (record.numbered) {
      Kind kind =
          answers
              ? signOf(record)
              : record.standing == Standing.OUTSTANDING ? Kind.OUTSTANDING : Kind.SILENT;
      visitor.key(invoice(record), kind.detail(amount(record)), record.id);
    }
    if (answers && record.entry.corrects() != null) {
      // The invoice that it corrects may yet come, and looks among these.
      visitor.key(invoice(DuplicateRules.predecessorOf(record)), Kind.OUTSTANDING.first, record.id);
    }
    if (withLookalike) {
      lookalikeOf(record, visitor);
    }
    if (answers && record.identity != null) {
      visitor.key(identity(record, record.identity), Kind.IDENTITY.first, record.id);
    }
    if (record.rowKey != null) {
      visitor.key(tableRow(record.originId, record.rowKey), Kind.TABLE_ROW.first, record.id);
    }
  }

  static void lookalikeOf(EntryRecord record, KeyIndex.Visitor visitor) {
    if (record.standing == Standing.ANSWERS && record.entry.invoiceDate() != null) {
      Kind kind = record.numbered ? Kind.NUMBERED_LOOKALIKE : Kind.UNNUMBERED_LOOKALIKE;
      visitor.key(lookalike(record), kind.detail(date(record)), record.id);
    }
  }

  static Kind signOf(EntryRecord record) {
    return record.entry.money().signum() < 0 ? Kind.NEGATIVE : Kind.POSITIVE;
  }

  static long invoice(EntryRecord record) {
    prepare(record);
    return record.invoiceHash;
  }

  static long company(EntryRecord record) {
    prepare(record);
    return record.companyHash;
  }

  static void prepare(EntryRecord record) {
    if (record.invoiceHash == 0) {
      Entry entry = record.entry;
      Invoice invoice = Invoice.of(entry.scope(), entry.companyId(), entry.invoiceId());
      record.companyHash = hash(invoice.company());
      record.invoiceHash = invoice(invoice, record.companyHash);
    }
  }

  static long invoice(Invoice invoice) {
    return invoice(invoice, hash(invoice.company()));
  }

  private static long invoice(Invoice invoice, long company) {
    return near(invoice.number(), company * 31 + hash(invoice.scope()));
  }

  /** The least lookup of a folded number, whatever its company. */
  static long number(String number) {
    return near(number, 0) & ~ANY_COMPANY;
  }

  static long lookalike(EntryRecord record) {
    Invoice invoice = record.invoice();
    return HASHER.hashLongLongLongToLong(
        hash(invoice.company()), hash(invoice.scope()), amount(record));
  }

  static long identity(EntryRecord record, String identity) {
    return near(identity, hash(record.invoice().scope()));
  }

  static long tableRow(long batchId, String rowKey) {
    return near(rowKey.substring(rowKey.indexOf(':') + 1), hash(rowKey) + batchId);
  }

  /** Equal amounts give the same hash, whatever their scale. */
  static long amount(EntryRecord record) {
    BigDecimal amount = record.entry.amount();
    return amount == null ? 0 : HASHER.hashLongToLong(amount.movePointRight(4).longValue());
  }

  /** Zero for a date that differs from nothing. */
  static long date(EntryRecord record) {
    String date = Agreement.certainDate(record.entry);
    return date == null ? 0 : hash(date) | 1;
  }

  /** The id of a company's row, or zero for none. */
  static long company(@Nullable String companyId) {
    return companyId == null ? 0 : hash(InvoiceNumbers.fold(companyId));
  }

  static long hash(String text) {
    return HASHER.hashCharsToLong(text);
  }

  static long pair(long first, long second) {
    return HASHER.hashLongLongToLong(first, second);
  }

  private static long near(String text, long rest) {
    int start = text.length();
    long digits = 0;
    for (long unit = 1; unit < 1_000_000_000 && start > 0; unit *= 10, start--) {
      int digit = text.charAt(start - 1) - '0';
      if (digit < 0 || digit > 9) {
        break;
      }
      digits += digit * unit;
    }
    long stem = hash(text.substring(0, start));
    long block = HASHER.hashLongLongToLong(stem, digits >> 10);
    long low = HASHER.hashLongLongLongToLong(stem, digits, rest);
    return (block & (-1L << 34)) | (digits & 1023) << 24 | (low & ANY_COMPANY);
  }
}
