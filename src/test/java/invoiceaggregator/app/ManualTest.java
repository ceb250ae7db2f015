package invoiceaggregator.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the manual against the code. */
class ManualTest {
  private static final Path README = Path.of("README.md");

  @Test
  void theSettingsPageHasEveryKeyWithItsDefaultAndMeaning() throws IOException {
    List<String> rows = new ArrayList<>();
    for (MatchResult setting : shippedSettings()) {
      String value = setting.group(3).isEmpty() ? "" : "`" + setting.group(3) + "`";
      rows.add("| `%s` | %s | %s |".formatted(setting.group(2), value, setting.group(1)));
    }

    assertThat(
            Files.readString(Path.of("docs/settings.md"))
                .replace("\\", "")
                .lines()
                .filter(line -> line.startsWith("| `")))
        .hasSizeGreaterThan(50)
        .containsExactlyElementsOf(rows);
  }

  @Test
  void theCodeReadsEverySetting() throws IOException {
    StringBuilder code = new StringBuilder();
    for (Path file : files(Path.of("src/main/java"), ".java")) {
      code.append(Files.readString(file));
    }

    // The code puts these keys together from a prefix, so only their last word can be found.
    String built =
        "(input|profiles|console.users).*|.*(database|staging).(user|password)"
            + "|(service|delivery.http).(headers|oauth2|concurrency).*";
    for (MatchResult setting : shippedSettings()) {
      String key = setting.group(2);
      String last = key.replaceFirst("\\.NAME$", ".").replaceFirst(".*\\.(?=.)", "");
      String literal =
          key.matches(built)
              ? "[\".]" + Pattern.quote(last)
              : "\"(invoices\\.)?" + Pattern.quote(key);
      assertThat(Pattern.compile(literal + "\"").matcher(code).find()).as(key).isTrue();
    }
  }

  @Test
  void everySettingThatThePagesSetExists() throws IOException {
    int found = 0;
    for (Path page : pages()) {
      for (MatchResult key : find("\\b(invoices\\.[\\w.-]+)=", Files.readString(page))) {
        new SettingsSources().add(key.group(1), "", page.toString());
        found++;
      }
    }

    assertThat(found).isGreaterThan(10);
  }

  @Test
  void everyLinkLeadsToAFile() throws IOException {
    for (Path page : pages()) {
      for (MatchResult link : find("]\\((?!https?:|#)([^)#]+)", Files.readString(page))) {
        assertThat(page.resolveSibling(link.group(1))).as("a link in %s", page).exists();
      }
    }
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    assertThat(Files.readString(README))
        .contains(files(Path.of("docs"), ".md").stream().map(page -> "(" + page + ") |").toList());
  }

  private static List<MatchResult> shippedSettings() throws IOException {
    return find("# (.*)\n#?invoices\\.([^=\n]+)=(.*)", Files.readString(Path.of(Shipped.SETTINGS)));
  }

  private static List<MatchResult> find(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().toList();
  }

  private static List<Path> pages() throws IOException {
    return Stream.concat(Stream.of(README), files(Path.of("docs"), ".md").stream()).toList();
  }

  private static List<Path> files(Path folder, String ending) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files.filter(file -> file.toString().endsWith(ending)).toList();
    }
  }
}
