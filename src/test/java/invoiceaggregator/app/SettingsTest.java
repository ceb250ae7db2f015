package invoiceaggregator.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import invoiceaggregator.model.SettingException;
import invoiceaggregator.testing.Database;
import invoiceaggregator.testing.Home;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static final String KEY = "invoices.completion.timeout";

  @TempDir Path home;

  private Duration timeout(Path config, Map<String, String> environment, Map<String, String> set) {
    return Settings.load(home, config, environment, set).duration("completion.timeout");
  }

  @Test
  void setGoesBeforeTheEnvironmentTheFileAndTheDefaults() throws IOException {
    assertThat(timeout(null, Map.of(), Map.of())).hasMinutes(5);

    Files.createDirectory(home.resolve("config"));
    Files.writeString(home.resolve(Shipped.SETTINGS), KEY + "=400d\n");
    assertThat(timeout(null, Map.of(), Map.of())).hasDays(400);

    Path config = Files.writeString(home.resolve("other.properties"), KEY + " = 2h \n");
    assertThat(timeout(config, Map.of(), Map.of())).hasHours(2);

    Map<String, String> environment = Map.of("INVOICES_COMPLETION_TIMEOUT", "30s");
    assertThat(timeout(config, environment, Map.of())).hasSeconds(30);
    assertThat(timeout(config, environment, Map.of(KEY, "500ms"))).hasMillis(500);
  }

  @ParameterizedTest
  @CsvSource({
    "completion.timout, 1s, Did you mean invoices.completion.timeout?",
    "profiles.acme.input.curency, EUR, Did you mean invoices.profiles.NAME.input.currency?",
    "profiles.acme.input.currency, EUR, invoices.profiles.acme.match",
    "completion.timeout, 5, such as 500ms",
    "entry.on-conflict, drop, hold or count or skip",
    "input.currency, 12, invoices.input.currency",
    "delivery.http.concurrency, 0, from 1 to",
    "delivery.http.url, https://me:hunter2@localhost/, Authorization header",
    "delivery.http.url, https://localhost/ ?hunter2, is not a URL"
  })
  void aWrongSettingSaysWhatToChangeAndShowsNoSecret(String key, String value, String advice) {
    assertThatThrownBy(
            () -> Plan.of(Settings.load(home, null, Map.of(), Map.of("invoices." + key, value))))
        .isInstanceOf(SettingException.class)
        .hasMessageContaining(advice)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aPortOutOfRangeStopsTheStart() {
    try (Home service = new Home(home, Database.SQLITE)) {
      assertThatThrownBy(service.set("console.enabled", true).set("console.port", 65_536)::start)
          .isInstanceOf(SettingException.class)
          .hasMessageContainingAll("console.port", "65535");
    }
  }

  @Test
  void anUnknownVariableNamesTheNearest() {
    assertThatThrownBy(
            () -> Settings.load(home, null, Map.of("INVOICES_DATABASE_URI", "x"), Map.of()))
        .hasMessageContaining("Did you mean INVOICES_DATABASE_URL?");
  }

  @Test
  void aProfileLaysItsKeysOverTheGeneralOnesForMatchingNames() {
    Settings settings =
        Settings.load(
            home,
            null,
            Map.of("INVOICES_PROFILES_ACME_INPUT_CURRENCY", "GBP"),
            Map.of(
                "invoices.input.currency", "EUR",
                "invoices.input.scope", "north",
                "invoices.profiles.acme.match", "acme-*.{csv,txt}"));

    assertThat(settings.reading("ACME-1.csv").values())
        .containsEntry("input.currency", "GBP")
        .containsEntry("input.scope", "north");
    assertThat(settings.reading("acme-1.json").values()).containsEntry("input.currency", "EUR");
  }
}
