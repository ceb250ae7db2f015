package invoiceaggregator.app;

import invoiceaggregator.input.Reading;
import invoiceaggregator.model.SettingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Picks a batch's reading settings: the general ones, and over them the first profile to match. */
final class Profiles {
  private record Profile(Pattern match, Reading reading) {}

  private final Reading general;
  private final List<Profile> profiles = new ArrayList<>();

  Profiles(Settings settings) {
    Map<String, String> base = new TreeMap<>();
    if (settings.isOn("company.aliases")) {
      base.put("input.aliases", settings.path("company.aliases").toString());
    }
    general = reading(settings, "", base);
    for (String name : settings.namesBelow("profiles.")) {
      String prefix = "profiles." + name + ".";
      try {
        Pattern match = glob(settings.required(prefix + "match"));
        profiles.add(new Profile(match, reading(settings, prefix, general.values())));
      } catch (PatternSyntaxException e) {
        throw settings.wrong(prefix + "match", "that is not a glob, such as acme-*.csv");
      } catch (SettingException e) {
        throw new SettingException("Profile " + name + ": " + e.getMessage());
      }
    }
  }

  List<Reading> all() {
    List<Reading> all = new ArrayList<>(List.of(general));
    profiles.forEach(profile -> all.add(profile.reading));
    return all;
  }

  Reading reading(String batchName) {
    for (Profile profile : profiles) {
      if (profile.match.matcher(batchName).matches()) {
        return profile.reading;
      }
    }
    return general;
  }

  private static Reading reading(Settings settings, String prefix, Map<String, String> base) {
    Map<String, String> values = new TreeMap<>(base);
    for (String family : List.of("input.", "entry.")) {
      settings.below(prefix + family).forEach((key, value) -> values.put(family + key, value));
    }
    Map.of(
            "entry.on-conflict", new String[] {"hold", "count", "skip"},
            "input.on-bad-entry", new String[] {"reject-entry", "reject-batch"})
        .forEach(
            (key, choices) -> {
              if (settings.text(prefix + key) != null) {
                values.put(key, settings.choice(prefix + key, choices));
              }
            });
    Reading reading = new Reading(values);
    // Making the input settings checks them.
    var unused = reading.input();
    return reading;
  }

  /** The JDK's globs take a Path, which cannot hold every name under every locale. */
  private static Pattern glob(String glob) {
    StringBuilder regex = new StringBuilder();
    for (char c : glob.replace("[!", "[^").toCharArray()) {
      regex.append(
          switch (c) {
            case '*' -> ".*";
            case '?' -> ".";
            case '{' -> "(?:";
            case '}' -> ")";
            case ',' -> glob.contains("{") ? "|" : ",";
            case '[', ']', '-', '^' -> String.valueOf(c);
            default -> Pattern.quote(String.valueOf(c));
          });
    }
    return Pattern.compile(
        regex.toString(), Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE | Pattern.DOTALL);
  }
}
