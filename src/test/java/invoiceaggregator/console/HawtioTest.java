package invoiceaggregator.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import invoiceaggregator.model.State;
import invoiceaggregator.testing.Browser;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import invoiceaggregator.testing.Receiver;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** An operator's day in a real browser. It is one test, since Chromium and Hawtio start slowly. */
class HawtioTest {
  private static final String HEAD = "companyId,invoiceId,amount,currency\n";
  private static final String MARKUP = "<img src=x onerror=alert(1)><b>Bold</b> Ltd";

  private Page page;

  @Test
  void anOperatorFindsAnInvoiceRepairsWhatIsStuckAndWatchesTheRoutes(@TempDir Path folder) {
    try (Browser browser = Browser.launch();
        Receiver ledger = Receiver.start().answer(Receiver.Answer.status(410));
        Home home =
            new Home(folder, Database.SQLITE)
                .set("console.enabled", true)
                .set("console.password", "secret")
                .set("console.users.auditor.password", "secret")
                .set("console.users.auditor.read-only", true)
                .set("delivery.http.url", ledger.url())
                .start()) {
      page = browser.logIn(home.service().url(), "admin", "secret");
      assertThat(page.getByText("No entries yet")).isVisible();

      home.read("may.csv", HEAD + "Acme,A-1,100,EUR\n" + MARKUP + ",M-1,5,EUR\n").flush();
      home.read("june.csv", HEAD + "Acme,A-1,120,EUR\nAcme,A-2,lots,EUR\nAcme,A-3,more,EUR\n");
      assertThat(page.getByText("2 deliveries are blocked")).isVisible();
      assertThat(
              page.getByRole(
                  AriaRole.IMG, new Page.GetByRoleOptions().setName("Entries received: 5")))
          .isVisible();
      Browser.screenshot(page, "overview");

      findsAnInvoiceAndReadsItsTrace();
      replacesAHeldEntryAndDismissesTheRejected(home);
      retriesBlockedDeliveries(ledger);
      sealsReconcilesAndWithdraws(home);
      watchesAndStopsARoute(home);
      logsOut();

      page = browser.logIn(home.service().url(), "auditor", "secret");
      mayOnlyLook();
      assertEquals(List.of(), browser.problems());
    }
  }

  private void findsAnInvoiceAndReadsItsTrace() {
    open("Search");
    page.getByLabel("Invoice number").fill("m-1");
    named(AriaRole.BUTTON, "Search").click();
    assertThat(page.locator("tbody tr")).hasCount(1);
    assertThat(row("M-1")).containsText(MARKUP);
    row("M-1").getByRole(AriaRole.LINK).first().click();
    assertThat(page.locator(".inv-timeline li"))
        .containsText(
            new String[] {"SHA-256", "may.csv line 3", "Sealed by flush", "410", "blocked"});
    assertThat(page.locator(".inv-facts").first()).containsText(MARKUP);
    assertThat(page.locator(".inv-body img")).hasCount(0);
    Browser.screenshot(page, "trace");
  }

  private void replacesAHeldEntryAndDismissesTheRejected(Home home) {
    open("Held and rejected");
    assertThat(row("120.00")).containsText("100.00");
    Browser.screenshot(page, "held");
    repair(row("120.00"), "Replace", "New price");
    assertThat(page.getByText("No entry is held")).isVisible();
    assertEquals(
        "EUR 20.00", home.awaitCount(State.OPEN, 2).status().tally().of(State.OPEN).toString());
    assertTrue(
        home.command("trace", "E1-0")
            .out()
            .contains("By admin: Taken back, since E2-2 corrects it. Reason: New price"));

    named(AriaRole.BUTTON, "Rejected (2)").click();
    page.getByLabel("Select all").check();
    repair(page.getByText("2 selected"), "Dismiss", "Not invoices");
    home.awaitCount(State.SKIPPED, 2);
  }

  private void retriesBlockedDeliveries(Receiver ledger) {
    open("Deliveries");
    assertThat(row(MARKUP)).containsText("410");
    ledger.answer(Receiver.Answer.status(200));
    repair(row("Acme"), "Retry", "The ledger is back");
    Home.await()
        .until(
            () ->
                ledger.requests().stream()
                    .anyMatch(request -> request.accepted() && request.text().contains("Acme")));
    assertThat(named(AriaRole.BUTTON, "Blocked (1)")).isVisible();
  }

  private void sealsReconcilesAndWithdraws(Home home) {
    open("Open groups");
    assertThat(row("Acme")).containsText("by timeout");
    repair(row("Acme"), "Seal now", "Month end");
    assertThat(page.getByText("No group is open")).isVisible();

    open("Batches");
    repair(row("june.csv"), "Withdraw", "Wrong month");
    assertThat(row("june.csv")).containsText("withdrawn");
    assertEquals("EUR -120.00", home.status().tally().of(State.OPEN).toString());
    named(AriaRole.BUTTON, "Reconcile everything").click();
    assertThat(page.getByText("Every total of the store agrees with its 7 entries")).isVisible();
  }

  private void watchesAndStopsARoute(Home home) {
    openRoutes();
    page.locator("#camel-tree-view")
        .getByText("intake", new Locator.GetByTextOptions().setExact(true))
        .first()
        .click();
    named(AriaRole.LINK, "Route Diagram").click();
    Locator aggregate =
        page.locator(".react-flow__node")
            .filter(new Locator.FilterOptions().setHasText("Aggregate"));
    assertThat(aggregate).containsText("3");
    home.read(
        "july.csv",
        IntStream.range(0, 14)
            .mapToObj(i -> "Acme,J-" + i + ",1,EUR\n")
            .collect(Collectors.joining("", HEAD, "")));
    assertThat(aggregate).containsText("17");
    Browser.screenshot(page, "diagram");

    named(AriaRole.LINK, "Source").click();
    assertThat(page.locator("pre")).containsText("<aggregate");

    selectRoute("deliver-http");
    named(AriaRole.BUTTON, "Stop").click();
    assertThat(row("deliver-http")).containsText("Stopped");

    named(AriaRole.LINK, "Runtime").click();
    assertThat(page.getByText("java.version")).isVisible();
  }

  private void logsOut() {
    page.locator("#hawtio-header-user-dropdown-toggle").click();
    page.getByText("Log out").click();
    assertThat(page.locator("input[type=password]")).isVisible();
    assertEquals(401, page.evaluate("async () => (await fetch('/api/status')).status"));
  }

  private void mayOnlyLook() {
    assertThat(page.getByText("read-only")).isVisible();
    open("Deliveries");
    assertThat(row(MARKUP)).containsText("blocked");
    assertThat(row(MARKUP).getByRole(AriaRole.BUTTON)).hasCount(0);
    openRoutes();
    selectRoute("deliver-file");
    assertThat(named(AriaRole.BUTTON, "Stop")).isDisabled();
  }

  private void open(String view) {
    page.getByLabel("Invoice views").getByText(view).click();
  }

  private void repair(Locator within, String verb, String reason) {
    within.getByRole(AriaRole.BUTTON, new Locator.GetByRoleOptions().setName(verb)).click();
    page.getByLabel("Reason").fill(reason);
    page.locator("dialog button[type=submit]").click();
    assertThat(page.locator("dialog")).hasCount(0);
  }

  private void openRoutes() {
    named(AriaRole.LINK, "Camel").first().click();
    page.getByText("Expand all").click();
  }

  private void selectRoute(String id) {
    page.locator("#camel-tree-view")
        .getByText("routes", new Locator.GetByTextOptions().setExact(true))
        .first()
        .click();
    named(AriaRole.LINK, "Routes").click();
    row(id).getByRole(AriaRole.CHECKBOX).check();
  }

  private Locator row(String text) {
    return page.locator("tr").filter(new Locator.FilterOptions().setHasText(text));
  }

  private Locator named(AriaRole role, String name) {
    return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
  }
}
