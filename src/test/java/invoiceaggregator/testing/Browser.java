package invoiceaggregator.testing;

import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;

/** The Chromium on the PATH, headless, driven by Playwright. No browser is ever downloaded. */
public final class Browser implements AutoCloseable {
  private static final int PATIENCE_MILLIS = 60_000;

  private final Playwright playwright;
  private final com.microsoft.playwright.Browser chromium;
  private final List<String> problems = new CopyOnWriteArrayList<>();

  private Browser(Path executable) {
    playwright =
        Playwright.create(
            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    try {
      chromium =
          playwright
              .chromium()
              .launch(
                  new BrowserType.LaunchOptions()
                      .setExecutablePath(executable)
                      .setArgs(List.of("--disable-gpu", "--disable-quic")));
    } catch (RuntimeException e) {
      playwright.close();
      throw e;
    }
    PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
  }

  /** Without Chromium the calling test is skipped with a notice, or fails if CI is set. */
  public static Browser launch() {
    Optional<Path> found =
        Programs.find("chromium", List.of()).or(() -> Programs.find("chromium-browser", List.of()));
    Prerequisite.require(found.isPresent(), "chromium on the PATH");
    return new Browser(found.orElseThrow());
  }

  /** Opens the console of the server at this URL in a window of its own, and logs in. */
  public Page logIn(String url, String user, String password) {
    Page page =
        chromium.newPage(
            new com.microsoft.playwright.Browser.NewPageOptions().setViewportSize(1440, 900));
    page.setDefaultTimeout(PATIENCE_MILLIS);
    page.onPageError(problems::add);
    page.onDialog(
        dialog -> {
          problems.add("A dialog opened: " + dialog.message());
          dialog.dismiss();
        });
    page.onConsoleMessage(
        message -> {
          if (message.text().contains("Content Security Policy")) {
            problems.add(message.text());
          }
        });
    page.onRequest(
        request -> {
          if (request.url().startsWith("http") && !request.url().startsWith(url + "/")) {
            problems.add("A request to another host: " + request.url());
          }
        });
    page.navigate(url + "/");
    page.locator("input[name=pf-login-username-id]").fill(user);
    page.locator("input[type=password]").fill(password);
    page.locator("button[type=submit]").click();
    page.waitForURL("**/hawtio/invoices**");
    return page;
  }

  /** Uncaught errors, dialogs, content policy violations and requests to other hosts so far. */
  public List<String> problems() {
    return List.copyOf(problems);
  }

  /** Saves a picture as {@code target/screenshots/NAME.png}. */
  public static void screenshot(Page page, String name) {
    page.screenshot(
        new Page.ScreenshotOptions().setPath(Path.of("target", "screenshots", name + ".png")));
  }

  @Override
  public void close() {
    playwright.close();
  }
}
