package invoiceaggregator.console;

import static invoiceaggregator.console.Endpoint.Parameter.flag;
import static invoiceaggregator.console.Endpoint.Parameter.needed;
import static invoiceaggregator.console.Endpoint.Parameter.text;

import invoiceaggregator.console.Endpoint.Csv;
import invoiceaggregator.console.Endpoint.Handler;
import invoiceaggregator.console.Endpoint.Parameter;
import invoiceaggregator.model.CompletionRules;
import invoiceaggregator.operations.Backup;
import invoiceaggregator.operations.Decisions;
import invoiceaggregator.operations.Document;
import invoiceaggregator.operations.Purge;
import invoiceaggregator.operations.Reconciliation;
import invoiceaggregator.operations.Repeats;
import invoiceaggregator.operations.Report;
import invoiceaggregator.operations.Search;
import invoiceaggregator.operations.Status;
import invoiceaggregator.operations.Steering;
import invoiceaggregator.operations.Trace;
import invoiceaggregator.operations.Views;
import invoiceaggregator.operations.Withdrawal;
import invoiceaggregator.store.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/**
 * The table of endpoints. Requests are served from it, and the OpenAPI description is made from it.
 */
public final class Api {
  private static final String MESSAGE = "A `message` for people, and what was done.";
  private static final String DECIDED =
      "A `message`, the counts, and `refusals`: why each of the other entries was left as it was.";
  private static final Parameter REASON =
      text("reason", "Why. It is kept with the user's name, and shown in the trace.");
  private static final Parameter COMPANY = text("company", "A company, or a part of its name.");
  private static final Parameter INVOICE =
      text("invoice", "An invoice number, whatever its case, spacing and leading zeros.");
  private static final Parameter BATCH = text("batch", "A batch's id or file name.");
  private static final Parameter ONE_BATCH = needed("batch", BATCH.description());
  private static final Parameter STATE =
      text("state", "duplicate, rejected, held, skipped, waiting, open or aggregated.");
  private static final Parameter SINK = text("sink", "Only this sink.");
  private static final Parameter IDS =
      new Parameter(
          "ids",
          Endpoint.Type.ARRAY,
          false,
          "The entries, such as E12-345. Give these or a batch.");
  private static final Parameter LIMIT =
      new Parameter(
          "limit", Endpoint.Type.INTEGER, false, "The size of a page: 100, or up to 1000.");
  private static final Parameter AFTER =
      text("after", "Where the previous page ended, from its `Link` header.");

  private final List<Endpoint> endpoints = new ArrayList<>();
  private final Store store;

  public Api(Store store, CompletionRules rules, Path home) {
    this.store = store;
    questions();
    repairs(home);
    steering();
    views(new Views(store, rules));
    get(
        "/openapi.json",
        "This description.",
        "An OpenAPI document.",
        call -> OpenApi.describe(endpoints));
  }

  /** Adds retention and backups, which go by the service's own settings and folders. */
  public Api withUpkeep(Supplier<Purge> purge, Supplier<Backup> backup) {
    post(
        "/purge",
        "Applies retention now.",
        "The counts of what was removed.",
        call -> purge.get().finish().document());
    post(
        "/backup",
        "Copies an SQLite store to a new file in data/backups.",
        "The `file` and its `bytes`.",
        call -> {
          Backup copy = backup.get();
          return new Document().with("file", copy.file().toString()).with("bytes", copy.bytes());
        });
    return this;
  }

  List<Endpoint> endpoints() {
    return endpoints;
  }

  private void questions() {
    get(
        "/status",
        "Counts and money by state.",
        "As `status --json`.",
        call -> Status.of(store).document());
    get(
        "/search",
        "Finds entries, newest first.",
        "A page of entries as in `search --json`, or all of them as CSV.",
        call -> {
          Search search = search(call);
          long most = call.text("limit") == null ? Long.MAX_VALUE : call.limit();
          return call.choice("format", "json", "csv").equals("csv")
              ? (Csv) out -> search.writeCsv(store, call.after(), most, out)
              : search.page(store, call.after(), call.limit());
        },
        COMPANY,
        INVOICE,
        BATCH,
        STATE,
        text("format", "json or csv."),
        LIMIT,
        AFTER);
    get(
        "/trace/{id}",
        "Tells the history of an entry, a batch or an aggregate.",
        "As `trace --json`.",
        call -> Trace.of(store, call.needed("id")),
        needed("id", "Such as E12-345, B12, a file name or an aggregate's id."));
    get(
        "/reconcile",
        "Recomputes every total from the entries.",
        "As `reconcile --json`: `ok` is false on any difference.",
        call -> Reconciliation.of(store, call.text("batch")),
        BATCH);
    get(
        "/report",
        "Count and money by company, currency and state.",
        "CSV, as `report` writes it.",
        call ->
            (Csv)
                out ->
                    Report.of(call.needed("from"), call.needed("to"), call.text("by"))
                        .writeCsv(store, out),
        needed("from", "The first day, such as 2026-12-01."),
        needed("to", "The last day."),
        text("by", "invoice-date or received."));
  }

  private void repairs(Path home) {
    post(
        "/release",
        "Counts held entries.",
        DECIDED,
        call ->
            new Decisions(store, call.signature())
                .release(selection(call), call.flag("replace"), call.text("replaces")),
        IDS,
        BATCH,
        flag("replace", "Takes back the entry that each corrects."),
        text("replaces", "Takes back this entry, where it cannot be told which."),
        REASON);
    post(
        "/dismiss",
        "Marks held, rejected or waiting entries as skipped.",
        DECIDED,
        call -> new Decisions(store, call.signature()).dismiss(selection(call), call.state()),
        IDS,
        BATCH,
        text("state", "Only those that are held, rejected or waiting."),
        REASON);
    post(
        "/withdraw",
        "Takes back a wrong batch.",
        MESSAGE,
        call -> new Withdrawal(store, call.signature()).withdraw(call.needed("batch")),
        ONE_BATCH,
        REASON);
    post(
        "/retry",
        "Unblocks deliveries and service calls.",
        MESSAGE,
        call -> new Repeats(store, call.signature()).retry(call.text("id"), call.text("sink")),
        text("id", "Only this aggregate or entry."),
        SINK,
        REASON);
    post(
        "/redeliver",
        "Sends an aggregate again.",
        MESSAGE,
        call ->
            new Repeats(store, call.signature()).redeliver(call.needed("id"), call.text("sink")),
        needed("id", "The aggregate's id."),
        SINK,
        REASON);
    post(
        "/reprocess",
        "Reads a batch again, for the rows not yet accepted.",
        MESSAGE,
        call -> new Repeats(store, call.signature()).reprocess(call.needed("batch"), home),
        ONE_BATCH,
        REASON);
  }

  private void steering() {
    post(
        "/flush",
        "Seals open groups now.",
        MESSAGE,
        call -> Steering.flush(store, call.text("company"), call.text("group"), call.signature()),
        text("company", "Only this company's groups."),
        text("group", "Only this group."),
        REASON);
    post(
        "/pause",
        "Stops intake, or deliveries.",
        MESSAGE,
        call -> Steering.pause(store, call.flag("deliveries")),
        flag("deliveries", "Stops deliveries instead of intake."));
    post(
        "/resume",
        "Restarts intake and deliveries.",
        MESSAGE,
        call -> Steering.resume(store, call.flag("deliveries")),
        flag("deliveries", "Restarts only deliveries."));
  }

  private void views(Views views) {
    get(
        "/overview",
        "What the console's first page shows.",
        "The `status`, the batches being read, and recent `activity`.",
        call -> views.overview(Duration.ofMinutes(call.number("minutes", 60, 31 * 24 * 60))),
        new Parameter(
            "minutes",
            Endpoint.Type.INTEGER,
            false,
            "How far back the activity goes: 60, or up to 31 days."));
    get(
        "/groups",
        "Lists open groups, oldest first.",
        "A page of groups, with when each is due.",
        call -> views.openGroups(call.text("company"), call.after(), call.limit()),
        COMPANY,
        LIMIT,
        AFTER);
    get(
        "/conflicts",
        "Finds entries, with those that they conflict with.",
        "A page of entries, each with `related` and `mayCorrect`.",
        call -> views.conflicts(search(call), call.after(), call.limit()),
        COMPANY,
        INVOICE,
        BATCH,
        needed("state", "Such as held or rejected."),
        LIMIT,
        AFTER);
    get(
        "/batches",
        "Lists batches, newest first.",
        "A page of batches, with count and money by state.",
        call -> views.batches(call.flag("rejected"), call.after(), call.limit()),
        flag("rejected", "Only those that were rejected whole."),
        LIMIT,
        AFTER);
    get(
        "/deliveries",
        "Lists deliveries, latest first.",
        "A page of deliveries, each with its aggregate.",
        call ->
            views.deliveries(call.needed("state"), call.text("sink"), call.after(), call.limit()),
        needed("state", "blocked, pending or delivered."),
        SINK,
        LIMIT,
        AFTER);
    get(
        "/user",
        "Tells who is logged in.",
        "The `name`, and whether the user is `readOnly`.",
        call ->
            new Document()
                .with("name", call.user().name())
                .with("readOnly", call.user().readOnly()));
  }

  private static Search search(ApiCall call) {
    return new Search(call.text("company"), call.text("invoice"), call.text("batch"), call.state());
  }

  private static Decisions.Selection selection(ApiCall call) {
    return new Decisions.Selection(
        call.list("ids").stream()
            .flatMap(ids -> Arrays.stream(ids.split(",", -1)))
            .map(String::strip)
            .toList(),
        call.text("batch"));
  }

  private void get(
      String path, String summary, String answer, Handler handler, Parameter... parameters) {
    endpoints.add(new Endpoint("GET", path, summary, answer, List.of(parameters), handler));
  }

  private void post(
      String path, String summary, String answer, Handler handler, Parameter... parameters) {
    endpoints.add(new Endpoint("POST", path, summary, answer, List.of(parameters), handler));
  }
}
