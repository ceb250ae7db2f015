package invoiceaggregator.app;

import static invoiceaggregator.app.SettingsSources.PREFIX;

import invoiceaggregator.ingest.FileNames;
import invoiceaggregator.input.Reading;
import invoiceaggregator.model.SettingException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The settings in force. Keys are given without {@code invoices.}; a wrong value names its key. */
public final class Settings {
  private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(ms|s|m|h|d)|0");
  private static final Pattern SIZE = Pattern.compile("([1-9]\\d{0,8}) ?([KMG]?)B?");
  private static final Map<String, Long> UNITS =
      Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
  private static final String NEEDS_A_LOCALE =
      " has characters that this locale lacks. Give it a name in UTF-8 and set LC_ALL=C.UTF-8, as the launcher does.";

  private final Path home;
  private final Map<String, String> values;
  private final Profiles profiles;

  private Settings(Path home, Map<String, String> values) {
    this.home = home;
    this.values = values;
    this.profiles = new Profiles(this);
  }

  public static Settings load(
      Path home, @Nullable Path config, Map<String, String> environment, Map<String, String> set) {
    if (!FileNames.isNameable(home)
        || (!home.isAbsolute() && System.getProperty("user.dir").contains("\uFFFD"))) {
      throw new SettingException("The home's path" + NEEDS_A_LOCALE);
    }
    SettingsSources sources = new SettingsSources();
    if (config != null) {
      sources.addFile(config);
    } else if (Files.exists(home.resolve(Shipped.SETTINGS))) {
      sources.addFile(home.resolve(Shipped.SETTINGS));
    }
    sources.addEnvironment(environment);
    set.forEach((key, value) -> sources.add(key, value, "--set"));
    return new Settings(home.toAbsolutePath().normalize(), sources.values());
  }

  public Path home() {
    return home;
  }

  public Path data() {
    return home.resolve("data");
  }

  /** The settings for a batch of this name, with its profile applied. */
  public Reading reading(String batchName) {
    return profiles.reading(batchName);
  }

  /** The general reading settings and those of every profile. */
  List<Reading> readings() {
    return profiles.all();
  }

  /** Every setting by its full key, the user's own included. */
  Map<String, String> all() {
    return Collections.unmodifiableMap(values);
  }

  /** Null if blank. */
  public @Nullable String text(String key) {
    String value = values.get(PREFIX + key);
    return value == null || value.isEmpty() ? null : value;
  }

  public String required(String key) {
    String value = text(key);
    if (value == null) {
      throw new SettingException(PREFIX + key + " must have a value");
    }
    return value;
  }

  boolean isOn(String key) {
    String value = text(key);
    return value != null && !value.equalsIgnoreCase("off");
  }

  /** The settings that are not blank below a prefix, without it. */
  Map<String, String> below(String prefix) {
    Map<String, String> below = new TreeMap<>();
    values.forEach(
        (key, value) -> {
          if (key.startsWith(PREFIX + prefix) && !value.isEmpty()) {
            below.put(key.substring(PREFIX.length() + prefix.length()), value);
          }
        });
    return below;
  }

  /** The names that stand for NAME in the keys below a prefix, sorted. */
  List<String> namesBelow(String prefix) {
    return below(prefix).keySet().stream()
        .map(key -> key.substring(0, key.indexOf('.')))
        .distinct()
        .toList();
  }

  public Path path(String key) {
    try {
      return home.resolve(required(key)).normalize();
    } catch (InvalidPathException e) {
      throw new SettingException(PREFIX + key + NEEDS_A_LOCALE);
    }
  }

  String choice(String key, String... choices) {
    String value = required(key).toLowerCase(Locale.ROOT);
    if (!List.of(choices).contains(value)) {
      throw wrong(key, "use " + String.join(" or ", choices));
    }
    return value;
  }

  /** False if blank. */
  boolean flag(String key) {
    return text(key) != null && choice(key, "true", "false").equals("true");
  }

  public int number(String key, int least, int most) {
    String value = required(key);
    long number = value.matches("\\d{1,10}") ? Long.parseLong(value) : -1;
    if (number < least || number > most) {
      throw wrong(key, "use a whole number from " + least + " to " + most);
    }
    return (int) number;
  }

  /** A size such as 500KB or 100MB, in bytes. */
  long size(String key) {
    Matcher size = SIZE.matcher(required(key).toUpperCase(Locale.ROOT));
    if (!size.matches()) {
      throw wrong(key, "write a size such as 500KB, 100MB or 2GB");
    }
    return Long.parseLong(size.group(1))
        << (10 * List.of("", "K", "M", "G").indexOf(size.group(2)));
  }

  Duration duration(String key) {
    Matcher duration = DURATION.matcher(required(key));
    if (!duration.matches()) {
      throw wrong(key, "write a duration such as 500ms, 30s, 5m, 2h or 400d");
    }
    return duration.group(1) == null
        ? Duration.ZERO
        : Duration.ofMillis(
            Long.parseLong(duration.group(1)) * UNITS.getOrDefault(duration.group(2), 1L));
  }

  Duration positiveDuration(String key) {
    Duration duration = duration(key);
    if (duration.isZero()) {
      throw wrong(key, "it must be longer than that");
    }
    return duration;
  }

  /** Null if off. */
  @Nullable Duration optionalDuration(String key) {
    return isOn(key) ? positiveDuration(key) : null;
  }

  /** An HTTP address, or null if off. Messages leave it out, as it may hold a secret. */
  @Nullable URI url(String key) {
    if (!isOn(key)) {
      return null;
    }
    URI url;
    try {
      url = new URI(required(key));
    } catch (URISyntaxException e) {
      throw new SettingException(PREFIX + key + " is not a URL: " + e.getReason());
    }
    if (!List.of("http", "https").contains(String.valueOf(url.getScheme()))
        || url.getRawAuthority() == null) {
      throw new SettingException(PREFIX + key + " must start with http:// or https:// and a host");
    }
    if (url.getRawAuthority().contains("@")) {
      throw new SettingException(
          PREFIX + key + " must not hold a user or password; set an Authorization header instead");
    }
    return url;
  }

  SettingException wrong(String key, String advice) {
    return new SettingException(PREFIX + key + " is '" + text(key) + "': " + advice);
  }
}
