package invoiceaggregator.store;

import invoiceaggregator.model.EntryRecord;
import invoiceaggregator.model.Ids;
import invoiceaggregator.model.InvoiceNumbers;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.model.State;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Finds entries, newest first. Each kind of question walks the one index that answers it. */
public final class EntrySearch {
  private static final int IDS_PER_STEP = 5000;

  private static final int MOST_COMPANIES = 100;
  private static final int FEW_RANGES = 2;
  private static final int LONGEST_PATTERN = 40;

  /**
   * What to look for; null is anything.
   *
   * @param number as {@link InvoiceNumbers#number} gives it
   * @param batches newest first
   */
  public record Filter(
      @Nullable List<Long> companies,
      @Nullable String number,
      @Nullable List<Long> batches,
      @Nullable State state) {}

  private record Range(long first, long last) {}

  private final Tx tx;

  public EntrySearch(Tx tx) {
    this.tx = tx;
  }

  /**
   * The company of this name, whatever its case and spacing, or else all that have it as a part.
   */
  public List<Long> companies(String typed) {
    String name = Normalizer.normalize(typed, Normalizer.Form.NFC);
    List<Long> found = tx.numbers("SELECT id FROM company WHERE id = ?", Keys.company(name));
    if (!found.isEmpty()) {
      return found;
    }
    // The databases fold only ASCII alike, so they narrow the names down and the last word is ours.
    String part = InvoiceNumbers.fold(name);
    StringBuilder pattern = new StringBuilder("%");
    part.chars()
        .filter(c -> c < 128 && Character.isLetterOrDigit(c))
        .limit(LONGEST_PATTERN)
        .forEach(c -> pattern.append((char) c).append('%'));
    tx.each(
        "SELECT id, name FROM company WHERE upper(name) LIKE ?",
        row -> {
          if (InvoiceNumbers.fold(row.getString(2)).contains(part)) {
            found.add(row.getLong(1));
          }
          if (found.size() > MOST_COMPANIES) {
            throw new SettingException(
                "More than "
                    + MOST_COMPANIES
                    + " companies have '"
                    + typed
                    + "' in their name; give more of it");
          }
        },
        pattern.toString());
    return found;
  }

  public Page<EntryRecord> find(Filter filter, @Nullable Cursor after, int limit) {
    State state = filter.state;
    if (state != null && tx.ledger().tally().of(state).count() == 0) {
      return new Page<>(List.of(), null);
    }
    List<Range> ranges =
        filter.batches == null ? List.of(new Range(0, Long.MAX_VALUE)) : rangesOf(filter.batches);
    List<Cursor> hits = new ArrayList<>();
    if (ranges.size() == 1 && (after == null ? groupsAreShorter(filter) : after.group() != 0)) {
      byGroup(
          state == State.OPEN,
          ranges.get(0),
          after == null ? Cursor.NEWEST : after,
          limit + 1,
          hits);
    } else {
      inRanges(filter, ranges, after == null ? Long.MAX_VALUE : after.id() - 1, limit + 1, hits);
    }
    hits.sort(Cursor.NEWEST_FIRST);
    Page<Long> ids = Page.of(hits, limit, hit -> hit).map(Cursor::id);
    Map<Long, EntryRecord> records =
        tx.entries().load(ids.items()).stream()
            .collect(Collectors.toMap(record -> record.id, record -> record));
    return new Page<>(
        ids.items().stream()
            .map(records::get)
            .filter(
                record ->
                    record != null
                        && (filter.number == null
                            || filter.number.equals(record.invoice().number())))
            .toList(),
        ids.next());
  }

  private void inRanges(
      Filter filter, List<Range> ranges, long highest, int limit, List<Cursor> hits) {
    long last = highest;
    for (Range range : ranges) {
      int before = hits.size();
      if (range.first > last || before >= limit) {
        continue;
      }
      byId(filter, new Range(range.first, Math.min(range.last, last)), limit, hits);
      if (hits.size() == before && ranges.size() > FEW_RANGES) {
        // Finding the next match, whatever its batch, spares asking each of those above it.
        List<Cursor> next = new ArrayList<>();
        byId(filter, new Range(ranges.get(ranges.size() - 1).first, range.first - 1), 1, next);
        last = next.stream().mapToLong(Cursor::id).max().orElse(0);
      }
    }
  }

  private static List<Range> rangesOf(List<Long> batches) {
    List<Range> ranges = new ArrayList<>();
    for (long batch : batches) {
      boolean adjoins =
          !ranges.isEmpty() && ranges.get(ranges.size() - 1).first == Ids.lastOf(batch) + 1;
      ranges.add(
          new Range(
              Ids.firstOf(batch),
              adjoins ? ranges.remove(ranges.size() - 1).last : Ids.lastOf(batch)));
    }
    return ranges;
  }

  /** Only its group knows whether an entry is open, so it may be quicker to start from there. */
  private boolean groupsAreShorter(Filter filter) {
    if (filter.state == null
        || !filter.state.isCounted()
        || filter.companies != null
        || filter.number != null) {
      return false;
    }
    long groups =
        filter.state == State.OPEN
            ? tx.ledger().openGroups()
            : tx.ledger().sealedByDay().values().stream().mapToLong(Long::longValue).sum();
    return filter.batches == null
        || groups
            < tx.number(
                "SELECT sum(stored) FROM batch WHERE id {in}", (Object) Tx.longs(filter.batches));
  }

  private void byGroup(boolean open, Range range, Cursor after, int limit, List<Cursor> hits) {
    tx.each(
        ("SELECT r.id, r.entry_count, g.%1$s, g.id FROM entry_group g CROSS JOIN entry_run r"
                + " WHERE g.completed_by IS %2$s AND (g.%1$s, g.id) <= (?, ?) AND r.group_id = g.id"
                + " AND r.id + 0 BETWEEN ? AND ? AND (g.id <> ? OR r.id < ?)"
                + " ORDER BY g.%1$s DESC, g.id DESC, r.id DESC LIMIT ?")
            .formatted(open ? "opened_at" : "completed_at", open ? "NULL" : "NOT NULL"),
        row -> {
          long group = row.getLong(4);
          long last = group == after.group() ? after.id() - 1 : Long.MAX_VALUE;
          expand(row, row.getLong(3), group, last, limit, hits);
        },
        after.time(),
        after.group(),
        range.first,
        range.last,
        after.group(),
        after.id(),
        limit);
  }

  // With = in place of IN, PostgreSQL may walk all runs by id, and not the index that is meant.
  private void byId(Filter filter, Range range, int limit, List<Cursor> hits) {
    String inState = inState(filter.state);
    if (filter.number != null) {
      byNumber(filter.number, filter.companies, inState, range, limit, hits);
    } else if (filter.companies != null) {
      for (long company : filter.companies) {

        runs(
            "r.company IN (?, ?) AND r.id BETWEEN ? AND ?"
                + inState
                + " ORDER BY r.company DESC, r.id DESC",
            range,
            limit,
            hits,
            company,
            company,
            range.first,
            range.last,
            limit);
      }
    } else if (filter.state != null && !filter.state.isCounted()) {
      String state = filter.state.toString();
      runs(
          "r.state <> 'counted' AND r.state IN (?, ?) AND r.id BETWEEN ? AND ? ORDER BY r.state DESC, r.id DESC",
          range,
          limit,
          hits,
          state,
          state,
          range.first,
          range.last,
          limit);
    } else {
      runs(
          "r.id BETWEEN ? AND ?" + inState + " ORDER BY r.id DESC",
          range,
          limit,
          hits,
          range.first,
          range.last,
          limit);
    }
  }

  private void byNumber(
      String number,
      @Nullable List<Long> companies,
      String inState,
      Range range,
      int limit,
      List<Cursor> hits) {
    LongStream.Builder found = LongStream.builder();
    new KeyIndex(tx).each(Lookups.ofNumber(number), (lookup, detail, id) -> found.add(id));
    long[] ids =
        found
            .build()
            .filter(id -> id >= range.first && id <= range.last)
            .sorted()
            .distinct()
            .toArray();
    String sql =
        "SELECT k.value FROM {list} WHERE (SELECT 1 FROM entry_run r"
            + " WHERE r.id = (SELECT max(x.id) FROM entry_run x WHERE x.id <= k.value)"
            + inState
            + (companies == null ? "" : " AND r.company + 0 {in}")
            + ") = 1 ORDER BY k.value DESC LIMIT ?";
    int most = hits.size() + limit;
    for (int to = ids.length; to > 0 && hits.size() < most; to -= IDS_PER_STEP) {
      List<Object> arguments = new ArrayList<>();
      arguments.add(Arrays.copyOfRange(ids, Math.max(0, to - IDS_PER_STEP), to));
      if (companies != null) {
        arguments.add(Tx.longs(companies));
      }
      arguments.add(most - hits.size());
      tx.each(sql, row -> hits.add(new Cursor(0, 0, row.getLong(1))), arguments.toArray());
    }
  }

  private static String inState(@Nullable State state) {
    if (state == null) {
      return "";
    }
    return state.isCounted()
        ? " AND " + Run.COMPLETED_AT + (state == State.OPEN ? " = 0" : " > 0")
        : " AND r.state || '' = '" + state + "'";
  }

  private void runs(
      String condition, Range range, int limit, List<Cursor> hits, Object... arguments) {
    int most = hits.size() + limit;
    tx.each(
        "SELECT r.id, r.entry_count FROM entry_run r WHERE " + condition + " LIMIT ?",
        row -> expand(row, 0, 0, range.last, most, hits),
        arguments);
  }

  /** Adds a run's entries, from the last, until there are {@code most} hits. */
  private static void expand(
      ResultSet run, long time, long group, long last, int most, List<Cursor> hits)
      throws SQLException {
    long first = run.getLong(1);
    for (long id = Math.min(last, first + run.getInt(2) - 1);
        id >= first && hits.size() < most;
        id--) {
      hits.add(new Cursor(time, group, id));
    }
  }
}
