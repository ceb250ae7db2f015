package invoiceaggregator.app;

import invoiceaggregator.model.CompletionRules;
import invoiceaggregator.model.Schedule;
import invoiceaggregator.model.SettingException;
import invoiceaggregator.work.AccessTokens;
import invoiceaggregator.work.HttpTarget;
import java.net.URI;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The service's settings as values, all checked before anything starts.
 *
 * @param groupSize zero if groups are not sealed by size
 * @param outbox null if there is no file sink
 */
record Plan(
    Duration settle,
    int sliceSize,
    List<String> correlation,
    CompletionRules completion,
    int groupSize,
    Endpoint service,
    Duration callbackTimeout,
    @Nullable Path outbox,
    Endpoint receiver) {

  /** A web service that we call. Without a target, only a route of the user's own can. */
  record Endpoint(@Nullable HttpTarget target, int concurrency, Duration timeout) {}

  static Plan of(Settings settings) {
    return new Plan(
        settings.duration("inbox.settle"),
        settings.number("intake.slice-size", 1, 1_000_000),
        correlation(settings),
        completion(settings),
        settings.isOn("completion.size")
            ? settings.number("completion.size", 1, Integer.MAX_VALUE)
            : 0,
        endpoint(settings, "service"),
        settings.positiveDuration("service.callback-timeout"),
        settings.isOn("delivery.file.directory") ? settings.path("delivery.file.directory") : null,
        endpoint(settings, "delivery.http"));
  }

  private static List<String> correlation(Settings settings) {
    List<String> parts =
        Arrays.stream(settings.required("correlation").split(",", -1))
            .map(String::strip)
            .distinct()
            .toList();
    if (parts.contains("")) {
      throw settings.wrong("correlation", "list fields or attributes, such as companyId,type");
    }
    return parts;
  }

  private static CompletionRules completion(Settings settings) {
    ZoneId zone;
    try {
      zone =
          settings.isOn("completion.zone")
              ? ZoneId.of(settings.required("completion.zone"))
              : ZoneId.systemDefault();
    } catch (DateTimeException e) {
      throw settings.wrong("completion.zone", "name a time zone, such as Europe/Berlin or UTC");
    }
    Schedule schedule;
    try {
      schedule =
          settings.isOn("completion.schedule")
              ? Schedule.parse(settings.required("completion.schedule"), zone)
              : null;
    } catch (IllegalArgumentException e) {
      throw settings.wrong(
          "completion.schedule",
          "use times of day (09:00,17:30) or cron (0 9 * * MON-FRI). " + e.getMessage());
    }
    return new CompletionRules(
        settings.optionalDuration("completion.timeout"),
        settings.optionalDuration("completion.max-age"),
        schedule);
  }

  private static Endpoint endpoint(Settings settings, String prefix) {
    URI url = settings.url(prefix + ".url");
    Map<String, String> headers = settings.below(prefix + ".headers.");
    headers.forEach(
        (name, value) -> {
          if (!name.matches("[\\w!#$%&'*+^`|~-]+") || !value.matches("[ -~]*")) {
            throw new SettingException(
                "invoices."
                    + prefix
                    + ".headers."
                    + name
                    + " must be a header's name, with a value in plain ASCII");
          }
        });
    Duration timeout = settings.positiveDuration(prefix + ".timeout");
    return new Endpoint(
        url == null
            ? null
            : new HttpTarget(url, headers, tokens(settings, prefix + ".oauth2.", timeout)),
        settings.number(prefix + ".concurrency", 1, 1000),
        timeout);
  }

  private static @Nullable AccessTokens tokens(Settings settings, String prefix, Duration timeout) {
    URI url = settings.url(prefix + "token-url");
    if (url == null
        && settings.text(prefix + "token-url") == null
        && !settings.below(prefix).isEmpty()) {
      throw new SettingException("invoices." + prefix + "token-url must have a value");
    }
    return url == null
        ? null
        : new AccessTokens(
            url,
            settings.required(prefix + "client-id"),
            settings.required(prefix + "client-secret"),
            settings.text(prefix + "scope"),
            timeout);
  }
}
