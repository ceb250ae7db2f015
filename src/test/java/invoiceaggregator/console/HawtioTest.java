package invoiceaggregator.console;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static invoiceaggregator.console.Site.ADMIN;
import static invoiceaggregator.console.Site.AUDITOR;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import invoiceaggregator.testing.Browser;
import java.util.List;
import org.apache.camel.ManagementStatisticsLevel;
import org.junit.jupiter.api.Test;

class HawtioTest {
  @Test
  void anOperatorLandsOnInvoicesAndWatchesARoute() throws Exception {
    try (var browser = Browser.launch();
        var camel = SampleRoutes.start(ManagementStatisticsLevel.Default);
        var sender = camel.createProducerTemplate();
        var site = new Site()) {
      sender.sendBody("direct:entries", "a,b,a,c,a,b,a");
      Page page = browser.logIn(site.server.url(), ADMIN.name(), ADMIN.password());
      assertThat(named(page, AriaRole.HEADING, "Invoices")).isVisible();
      Browser.screenshot(page, "landing");

      openRoutes(page);
      page.locator("#camel-tree-view").getByText("collect").click();
      named(page, AriaRole.LINK, "Route Diagram").click();
      Locator aggregate =
          page.locator(".react-flow__node")
              .filter(new Locator.FilterOptions().setHasText("Aggregate"));
      assertThat(aggregate).containsText("7");
      sender.sendBody("direct:entries", "a,b,c,d,e,f");
      assertThat(aggregate).containsText("13");
      Browser.screenshot(page, "diagram");

      named(page, AriaRole.LINK, "Source").click();
      assertThat(page.locator("pre")).containsText("<aggregate");
      Browser.screenshot(page, "source");

      selectRoute(page);
      named(page, AriaRole.BUTTON, "Stop").click();
      assertThat(row(page)).containsText("Stopped");
      Browser.screenshot(page, "routes");

      named(page, AriaRole.LINK, "Runtime").click();
      assertThat(page.getByText("java.version")).isVisible();

      page.locator("#hawtio-header-user-dropdown-toggle").click();
      page.getByText("Log out").click();
      assertThat(page.locator("input[type=password]")).isVisible();
      assertEquals(401, page.evaluate("async () => (await fetch('/api/status')).status"));

      camel.getRouteController().startRoute("collect");
      Page auditors = browser.logIn(site.server.url(), AUDITOR.name(), AUDITOR.password());
      openRoutes(auditors);
      selectRoute(auditors);
      assertThat(named(auditors, AriaRole.BUTTON, "Stop")).isDisabled();

      assertEquals(List.of(), browser.problems());
    }
  }

  private static void openRoutes(Page page) {
    named(page, AriaRole.LINK, "Camel").first().click();
    page.getByText("Expand all").click();
  }

  private static void selectRoute(Page page) {
    page.locator("#camel-tree-view")
        .getByText("routes", new Locator.GetByTextOptions().setExact(true))
        .first()
        .click();
    named(page, AriaRole.LINK, "Routes").click();
    row(page).getByRole(AriaRole.CHECKBOX).check();
  }

  private static Locator row(Page page) {
    return page.locator("tr").filter(new Locator.FilterOptions().setHasText("collect"));
  }

  private static Locator named(Page page, AriaRole role, String name) {
    return page.getByRole(role, new Page.GetByRoleOptions().setName(name).setExact(true));
  }
}
