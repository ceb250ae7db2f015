package invoiceaggregator.model;

import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The duplicate rules of docs/duplicates.md, for the readable rows of one slice, in their order.
 * Rows judged here are remembered just as stored ones are, so it does not matter where slices end.
 */
public final class DuplicateRules {
  static final Comparator<EntryRecord> AS_READ =
      Comparator.<EntryRecord>comparingLong(r -> r.id == 0 ? Long.MAX_VALUE : Ids.batchOf(r.id))
          .thenComparingInt(r -> r.entry.ordinal());

  private record Amount(Invoice invoice, BigDecimal amount) {
    static Amount of(EntryRecord row) {
      return new Amount(row.invoice(), row.entry.money().stripTrailingZeros());
    }
  }

  private record Lookalike(String scope, String company, BigDecimal amount) {
    static Lookalike of(EntryRecord row) {
      return new Lookalike(
          row.invoice().scope(), row.invoice().company(), row.entry.money().stripTrailingZeros());
    }
  }

  private record Sign(Invoice invoice, boolean negative) {
    static Sign of(EntryRecord row) {
      return new Sign(row.invoice(), row.entry.money().signum() < 0);
    }
  }

  /** A row's every column, as a key. */
  private record Columns(EntryRecord row) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Columns that && row.entry.sameColumns(that.row.entry);
    }

    @Override
    public int hashCode() {
      Entry entry = row.entry;
      int hash = row.invoice().number().hashCode() * 31 + entry.companyId().hashCode();
      hash = hash * 31 + Objects.hashCode(entry.amount());
      hash = hash * 31 + Objects.hashCode(entry.invoiceDate());
      return hash * 31 + entry.attributes().hashCode();
    }
  }

  private record Identity(String scope, String id) {}

  private final Batch batch;
  private final OnConflict onConflict;
  private final History history;
  private final Set<Long> usedUp;
  private final Candidates elsewhere = new Candidates();
  private final Candidates numbered = new Candidates();
  private final Candidates unnumbered = new Candidates();
  private final Candidates inTable = new Candidates();
  private final Map<Columns, EntryRecord> ownRows = new HashMap<>();
  private final Map<Sign, EntryRecord> signs = new HashMap<>();
  private final Map<Invoice, Deque<EntryRecord>> outstanding = new HashMap<>();
  private final Map<Identity, EntryRecord> identities = new HashMap<>();
  private final Set<Invoice> corrected = new HashSet<>();
  private final Map<Invoice, List<EntryRecord>> predecessors = new HashMap<>();
  private final Map<Invoice, EntryRecord> corrections = new HashMap<>();
  private final List<EntryRecord> replaced = new ArrayList<>();

  public DuplicateRules(
      Batch batch, OnConflict onConflict, History history, List<EntryRecord> slice) {
    this.batch = batch;
    this.onConflict = onConflict;
    this.history = history;
    this.usedUp = new HashSet<>(history.usedUp());

    for (EntryRecord row : slice) {
      if (row.entry.corrects() != null) {
        corrected.add(predecessorOf(row));
      }
    }
    history.earlier().stream().sorted(AS_READ).forEach(this::remember);
  }

  /** The invoice that a corrected invoice refers to. */
  public static Invoice predecessorOf(EntryRecord row) {
    return Invoice.of(row.entry.scope(), row.entry.companyId(), row.entry.corrects());
  }

  /** Takes note of a stored entry. */
  public void remember(EntryRecord earlier) {
    boolean own = earlier.originId == batch.originId();
    if (earlier.standing == Standing.OUTSTANDING
        && (!own || earlier.rowKey != null)
        && earlier.numbered) {
      outstanding.computeIfAbsent(earlier.invoice(), unused -> new ArrayDeque<>()).add(earlier);
    } else if (earlier.state() == State.DUPLICATE && Ids.batchOf(earlier.id) == batch.id()) {
      ownRows.putIfAbsent(new Columns(earlier), earlier);
    } else if (earlier.standing == Standing.ANSWERS) {
      rememberAccepted(earlier);
      if (own) {
        ownRows.putIfAbsent(new Columns(earlier), earlier);
        return;
      }
      if (earlier.numbered) {
        elsewhere.add(Amount.of(earlier), earlier);
        signs.put(Sign.of(earlier), earlier);
      }
      if (earlier.entry.invoiceDate() != null) {
        (earlier.numbered ? numbered : unnumbered).add(Lookalike.of(earlier), earlier);
      }
    }
  }

  private void rememberAccepted(EntryRecord row) {
    if (row.identity != null) {
      // A corrected row may be sent again too, so each amount is remembered.
      identities.putIfAbsent(identityOf(row, false), row);
      identities.putIfAbsent(identityOf(row, true), row);
    }
    if (batch.kind() == Batch.Kind.TABLE && !row.alone && row.originId == batch.originId()) {
      inTable.add(Amount.of(row), row);
    }
    if (row.entry.corrects() != null) {
      corrections.put(predecessorOf(row), row);
    }
    if (!corrected.isEmpty() && corrected.contains(row.invoice())) {
      predecessors.computeIfAbsent(row.invoice(), unused -> new ArrayList<>()).add(row);
    }
  }

  /** Gives a duplicate or a conflicting row its state; a row that is to be counted gets none. */
  public void judge(EntryRecord row) {
    if (history.wasAccepted(row.entry)) {
      row.become(State.DUPLICATE, "Accepted before, from a batch with the same bytes");
      return;
    }
    row.standing = Standing.ANSWERS;
    if (row.identity != null) {
      byIdentity(row);
    } else {
      byTable(row);
    }
    if (!row.hasState() && row.related == null) {
      replacesOutstanding(row);
    }
    if (row.standing == Standing.ANSWERS) {
      rememberAccepted(row);
    }
  }

  /** The earlier entries that rows of this slice have replaced, in their new state. */
  public List<EntryRecord> replaced() {
    return replaced;
  }

  private void byIdentity(EntryRecord row) {
    EntryRecord same = identities.get(identityOf(row, true));
    EntryRecord other = identities.get(identityOf(row, false));
    if (same != null) {
      duplicate(row, same, "An earlier entry has the same id");
    } else if (other != null) {
      conflict(row, other, "An earlier entry has the same id and another amount");
    }
  }

  private static Identity identityOf(EntryRecord row, boolean withAmount) {
    String amount = withAmount ? row.entry.money().stripTrailingZeros().toPlainString() : "";
    return new Identity(row.invoice().scope(), amount + " " + row.identity);
  }

  private void byTable(EntryRecord row) {
    boolean recurs = row.numbered && !row.alone;
    EntryRecord twin = recurs ? ownRows.putIfAbsent(new Columns(row), row) : null;
    EntryRecord earlier;
    if (recurs && (earlier = answerFor(row, elsewhere, Amount.of(row))) != null) {
      duplicate(row, earlier, "Agrees with a row of the same invoice in another batch");
    } else if ((earlier = lookalikeOf(row)) != null) {
      conflict(
          row, earlier, "Agrees with a row in another batch, and one of the two has no number");
    } else if (twin != null) {
      conflict(row, twin, "Equals an earlier row of its own batch in every column");
    } else if (recurs && (earlier = resentInTable(row)) != null) {
      conflict(row, earlier, "Agrees with an earlier row of the same invoice in the table");
    } else if ((earlier = countedPredecessor(row)) != null) {
      conflict(row, earlier, "Corrects invoice " + row.entry.corrects() + ", which is counted");
    } else if ((earlier = correctionOf(row)) != null) {
      conflict(
          row,
          earlier,
          "Is corrected by invoice " + earlier.entry.invoiceId() + ", which came first");
    } else if (recurs && (earlier = signs.get(Sign.of(row))) != null && !replacesOutstanding(row)) {
      conflict(
          row,
          earlier,
          "Another batch has a row of this invoice: a correction, or a further line?");
    }
  }

  private @Nullable EntryRecord answerFor(EntryRecord row, Candidates candidates, Object key) {
    EntryRecord earlier = candidates.agreeing(key, row.entry, usedUp);
    if (earlier != null) {
      usedUp.add(earlier.id);
      row.answered = true;
    }
    return earlier;
  }

  private @Nullable EntryRecord lookalikeOf(EntryRecord row) {
    if (row.entry.invoiceDate() == null) {
      return null;
    }
    EntryRecord earlier =
        unnumbered.isEmpty() ? null : answerFor(row, unnumbered, Lookalike.of(row));
    return earlier != null || row.numbered ? earlier : answerFor(row, numbered, Lookalike.of(row));
  }

  private @Nullable EntryRecord resentInTable(EntryRecord row) {
    return inTable.isEmpty() ? null : inTable.agreeing(Amount.of(row), row.entry, Set.of());
  }

  private @Nullable EntryRecord countedPredecessor(EntryRecord row) {
    if (row.entry.corrects() == null) {
      return null;
    }
    for (EntryRecord earlier : predecessors.getOrDefault(predecessorOf(row), List.of())) {
      // One that was taken back and still answers was replaced, so its correction is counted.
      if (earlier.takenBack || earlier.state() != State.SKIPPED) {
        return earlier;
      }
    }
    return null;
  }

  private @Nullable EntryRecord correctionOf(EntryRecord row) {
    EntryRecord correction =
        corrections.isEmpty() || !row.numbered ? null : corrections.get(row.invoice());
    return correction != null && correction.isLive() ? correction : null;
  }

  /** Lets the row replace one outstanding row of its invoice, with that row's exact copies. */
  private boolean replacesOutstanding(EntryRecord row) {
    Deque<EntryRecord> waiting =
        row.alone || outstanding.isEmpty() ? null : outstanding.get(row.invoice());
    if (waiting == null) {
      return false;
    }
    // A held row is readable, so only the same row again replaces it.
    EntryRecord first =
        waiting.stream()
            // Within a table, only the row itself is put right: the others are further lines.
            .filter(r -> r.originId != row.originId || r.entry.source().equals(row.entry.source()))
            .filter(r -> r.state() == State.REJECTED || r.entry.agreesWith(row.entry))
            .findFirst()
            .orElse(null);
    if (first == null) {
      return false;
    }
    Set<Long> batches = new HashSet<>();
    waiting.removeIf(
        copy -> {
          if (!copy.entry.sameColumns(first.entry)
              || (copy.originId == row.originId && copy.id != first.id)
              || !batches.add(Ids.batchOf(copy.id))) {
            return false;
          }
          copy.become(State.SKIPPED, "Replaced by a row of " + batch.name() + ". " + copy.reason);
          copy.standing = Standing.NONE;
          return replaced.add(copy);
        });
    row.related = first;
    return true;
  }

  private static void duplicate(EntryRecord row, EntryRecord earlier, String reason) {
    row.related = earlier;
    row.standing = Standing.NONE;
    row.become(State.DUPLICATE, reason);
  }

  private void conflict(EntryRecord row, EntryRecord earlier, String reason) {
    row.related = earlier;
    if (onConflict != OnConflict.COUNT) {
      row.become(onConflict == OnConflict.HOLD ? State.HELD : State.SKIPPED, reason);
    }
  }
}
