package invoiceaggregator.console;

import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/** Keeps secrets out of what JMX shows. Text that is not known to be harmless is hidden. */
final class Redaction {
  private static final String HIDDEN = "(hidden)";
  private static final Pattern HARMLESS_TEXT =
      Pattern.compile(
          "\\w*Id|State|Uptime|Load\\d+|Throughput|(Camel)?Description|(Camel)?ManagementName|CamelVersion|ManagementStatisticsLevel|RouteGroup|ProcessorName|ServiceType|SourceLocationShort|TimeUnit");
  private static final Pattern HARMLESS_PROPERTY =
      Pattern.compile(
          "java\\.(version|vendor|vm\\.(name|version))|os\\.(name|arch|version)|file\\.encoding|user\\.(language|country|timezone)");
  private static final Pattern BEAN_CALL = Pattern.compile("bean:[\\w/.-]+\\?method=\\w+");
  private static final Pattern URI_IN_XML = Pattern.compile("(?<=[uU]ri=\")[^\"]*");
  private static final Pattern SECRET_IN_XML =
      Pattern.compile(
          "(<set(?:Header|Property|Variable)\\b[^>]*name=\"[^\"]*(?:authorization|token|secret|passw|api.?key|cookie)[^\"]*\"[^>]*>\\s*<[^>]*>)[^<]+",
          Pattern.CASE_INSENSITIVE);

  private Redaction() {}

  static Map<String, @Nullable Object> attributes(ObjectName mbean, Map<?, ?> values) {
    var shown = new HashMap<String, @Nullable Object>();
    values.forEach(
        (name, value) -> shown.put(name.toString(), attribute(mbean, name.toString(), value)));
    return shown;
  }

  static @Nullable Object attribute(ObjectName mbean, String name, @Nullable Object value) {
    if (value == null
        || value instanceof Number
        || value instanceof Boolean
        || value instanceof Date) {
      return value;
    }
    if (mbean.getDomain().startsWith("java.")) {
      // The command line, with each --set, is among the system properties.
      return switch (name) {
        case "SystemProperties" -> harmlessProperties();
        case "InputArguments" -> List.of(HIDDEN);
        default -> value;
      };
    }
    if (name.equals("EndpointUri")) {
      return uri(value.toString());
    }
    // Never an object: Jolokia would follow its getters, as far as the settings.
    return HARMLESS_TEXT.matcher(name).matches() ? value.toString() : HIDDEN;
  }

  /** Routes are dumped with placeholders unresolved. This hides what was written out in them. */
  static String routes(String xml) {
    String shown =
        URI_IN_XML.matcher(xml).replaceAll(uri -> Matcher.quoteReplacement(uri(uri.group())));
    return SECRET_IN_XML.matcher(shown).replaceAll("$1" + HIDDEN);
  }

  /** Any option or user part may be a secret, and so may a web hook's path. */
  private static String uri(String uri) {
    if (BEAN_CALL.matcher(uri).matches()) {
      return uri;
    }
    if (uri.contains("@")) {
      return uri.substring(0, uri.indexOf(':') + 1) + HIDDEN;
    }
    return uri.replaceFirst("(?s)(?<!\\{)\\?.*", "").replaceFirst("(?s)(https?:/*+[^/]*)/.*", "$1");
  }

  private static Map<String, String> harmlessProperties() {
    var shown = new TreeMap<String, String>();
    System.getProperties().stringPropertyNames().stream()
        .filter(HARMLESS_PROPERTY.asMatchPredicate())
        .forEach(name -> shown.put(name, System.getProperty(name)));
    return shown;
  }
}
