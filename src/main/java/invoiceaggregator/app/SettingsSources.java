package invoiceaggregator.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import invoiceaggregator.model.Faults;
import invoiceaggregator.model.SettingException;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.jspecify.annotations.Nullable;
import org.mozilla.universalchardet.ReaderFactory;
import org.slf4j.LoggerFactory;

/**
 * Merges the places that settings come from. The shipped file says which keys exist: a line that is
 * commented out there is a pattern, in which NAME stands for any name.
 */
final class SettingsSources {
  static final String PREFIX = "invoices.";
  private static final String NAME = "NAME";

  private final Map<String, String> values = new TreeMap<>();
  private final List<String> keys = new ArrayList<>();

  SettingsSources() {
    for (String line : new String(Shipped.read(Shipped.SETTINGS), UTF_8).lines().toList()) {
      if (line.startsWith(PREFIX) || line.startsWith("#" + PREFIX)) {
        String key = line.substring(line.indexOf(PREFIX), line.indexOf('='));
        keys.add(key);
        if (line.startsWith(PREFIX)) {
          values.put(key, line.substring(key.length() + 1));
        }
        if (key.startsWith(PREFIX + "input.") || key.startsWith(PREFIX + "entry.")) {
          keys.add(PREFIX + "profiles.NAME." + key.substring(PREFIX.length()));
        }
      }
    }
  }

  Map<String, String> values() {
    return values;
  }

  void addFile(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new SettingException("There is no settings file " + file);
    }
    Properties properties = new Properties();
    try (Reader in = ReaderFactory.createBufferedReader(file.toFile(), UTF_8)) {
      properties.load(in);
    } catch (IOException | IllegalArgumentException e) {
      throw new SettingException(file + " cannot be read: " + Faults.describe(e));
    }
    for (String key : properties.stringPropertyNames()) {
      add(key, properties.getProperty(key), file.toString());
    }
  }

  void addEnvironment(Map<String, String> environment) {
    environment.forEach(
        (variable, value) -> {
          if (!variable.startsWith("INVOICES_")) {
            return;
          }
          String key = keyOfVariable(variable);
          if (key != null) {
            values.put(key, value.strip());
          } else if (!variable.matches("INVOICES_(\\w+_)?(SERVICE_(HOST|PORT)|PORT)(_\\w+)?")) {
            // Kubernetes sets the names above for a service called "invoices".
            throw unknown(variable, "the environment", variableOf(nearest(dotted(variable))));
          } else {
            LoggerFactory.getLogger(getClass()).debug("{} is not a setting", variable);
          }
        });
  }

  /** Keys outside {@code invoices.} are for Camel and for the user's own routes. */
  void add(String given, String value, String where) {
    String key = !given.startsWith(PREFIX) && isKnown(PREFIX + given) ? PREFIX + given : given;
    if (key.startsWith(PREFIX) && !isKnown(key)) {
      throw unknown(key, where, nearest(key));
    }
    // A tab is a delimiter, not padding.
    values.put(key, value.equals("\t") ? value : value.strip());
  }

  private boolean isKnown(String key) {
    return values.containsKey(key)
        || keys.stream().anyMatch(known -> matcher(known, "[^.]+", key).matches());
  }

  private @Nullable String keyOfVariable(String variable) {
    for (String key : values.keySet()) {
      if (variableOf(key).equals(variable)) {
        return key;
      }
    }
    for (String known : keys) {
      Matcher named = matcher(variableOf(known), "(.+)", variable);
      if (known.contains(NAME) && named.matches()) {
        return known.replace(NAME, named.group(1).toLowerCase(Locale.ROOT).replace('_', '-'));
      }
    }
    return null;
  }

  private static Matcher matcher(String known, String anyName, String text) {
    return Pattern.compile(known.replace(".", "\\.").replace(NAME, anyName)).matcher(text);
  }

  private static String variableOf(String key) {
    return key.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
  }

  private static String dotted(String variable) {
    return variable.toLowerCase(Locale.ROOT).replace('_', '.');
  }

  private String nearest(String key) {
    LevenshteinDistance distance = LevenshteinDistance.getDefaultInstance();
    return keys.stream()
        .min(Comparator.comparing(known -> distance.apply(known, key)))
        .orElseThrow();
  }

  private static SettingException unknown(String key, String where, String nearest) {
    return new SettingException(
        key + " (from " + where + ") is not a setting. Did you mean " + nearest + "?");
  }
}
